// Regions that are solved at the same time may together split the tour into subtours. Each region therefore
// lists the cheapest ways to join its own paths, while its candidates are at hand.
#pragma once

#include <vector>

#include "kernels/tsp/eax/graph.hpp"
#include "tsp/regions/region_tour.hpp"

namespace Atoll::tsp {

// The order's paths are what its fixed edges separate, and one of those must close it. Returns a cheap
// spanning forest of the paths, of exchanges that cost at most `max_cost` and share no edge.
std::vector<Exchange> find_exchanges(const Graph& graph, const std::vector<int>& order, Cost max_cost);

}  // namespace Atoll::tsp
