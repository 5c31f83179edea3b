// Candidate lists: for each city, the cities to which its new edges may lead.
#pragma once

#include <vector>

#include "geo/neighbours.hpp"
#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

// Both arrays are indexed by Graph::candidate_slot.
struct Candidates {
  std::vector<int> cities;
  std::vector<Cost> distances;
};

// With a tree, whose site k must be the graph's city k, a list is what a NeighbourFinder gives. Without a
// tree it has the nearest cities. `count` is kCandidates, as EAX needs, or kCandidateGroup for lists of the
// first group alone.
Candidates find_candidates(const Graph& graph, const geo::KdTree* tree, int count, int threads);

}  // namespace Atoll::tsp
