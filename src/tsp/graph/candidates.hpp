// The cities to which a city's new edges may lead.
#pragma once

#include <vector>

#include "kernels/tsp/eax/population.hpp"
#include "tsp/graph/kd_tree.hpp"

namespace Atoll::tsp {

struct Candidates {
  std::vector<int> cities;
  std::vector<Cost> distances;
};

// With a tree, whose sites are the graph's first cities: the nearest, and a few in every direction, which is
// what leads out of a cluster. Without one: the nearest of all.
Candidates find_candidates(const Graph& graph, const KdTree* tree, int threads);

}  // namespace Atoll::tsp
