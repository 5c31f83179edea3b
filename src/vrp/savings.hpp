// The first routes, by Clarke and Wright's savings over each customer's neighbours.
#pragma once

#include "vrp/solution.hpp"

namespace Atoll::vrp {

// If savings wastes vehicles, a greedy tour that is split into routes may take its place. The routes keep
// every limit but the number of vehicles.
Solution first_solution(const Prepared& prepared, int threads);

}  // namespace Atoll::vrp
