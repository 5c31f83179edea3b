// Candidate lists: for each city, the cities to which its new edges may lead.
#pragma once

#include <vector>

#include "kernels/tsp/eax/graph.hpp"
#include "tsp/graph/kd_tree.hpp"

namespace Atoll::tsp {

// Both arrays are indexed by Graph::candidate_slot.
struct Candidates {
  std::vector<int> cities;
  std::vector<Cost> distances;
};

// With a tree, whose site k must be the graph's city k, a list has the nearest cities of each quadrant or
// octant, which lead out of clusters, and is filled up with the nearest overall. Without a tree it has only
// the nearest.
Candidates find_candidates(const Graph& graph, const KdTree* tree, int threads);

}  // namespace Atoll::tsp
