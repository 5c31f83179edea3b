// The greedy tour: the shortest edges that leave a tour possible, one after another.
#pragma once

#include <vector>

#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

// Returns an order of the cities that has every fixed edge. Edges come from the first group of candidates.
// The paths that remain are then chained by nearest neighbour, in time quadratic in their number.
std::vector<int> greedy_tour(const Graph& graph);

}  // namespace Atoll::tsp
