// Partition crossover for routes. Two solutions fall into parts, in each of which some routes of the one
// serve the same customers as some routes of the other. The child takes each part from the parent in which it
// is cheaper, so it costs no more than either.
#pragma once

#include "vrp/solution.hpp"

namespace Atoll::vrp {

// A part of the second parent is passed over if it would take the child past the fleet.
Solution cross(const Prepared& prepared, const Solution& first, const Solution& second, int fleet);

// The share of the first solution's customers whose successor is no neighbour of theirs in the second.
double difference(const Prepared& prepared, const Solution& first, const Solution& second);

}  // namespace Atoll::vrp
