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
// the nearest. `count` is kCandidates, as EAX needs, or kCandidateGroup for lists of the first group alone.
Candidates find_candidates(const Graph& graph, const KdTree* tree, int count, int threads);

// The metric must have points.
inline Position position_of(const Metric& metric, int city) {
  return {metric.points[city].x, metric.points[city].y, metric.heights != nullptr ? metric.heights[city] : 0};
}

}  // namespace Atoll::tsp
