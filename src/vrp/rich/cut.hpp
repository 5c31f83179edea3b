// Cuts a solution into parts: neighbouring routes, the orders near them that are left out, and a few idle
// vehicles.
#pragma once

#include "kernels/common/random.hpp"
#include "vrp/rich/part.hpp"
#include "vrp/rich/solution.hpp"

namespace Atoll::vrp::rich {

// How many parts a solution gives, and their mean size.
struct PartSizes {
  int parts;
  int visits;
  int routes;
};
PartSizes part_sizes(const Solution& solution);

// Each part has an order and a vehicle. With the given chance, one attempts to do without a route.
std::vector<Part> cut(const Prepared& prepared, const Solution& solution, double chance_to_dissolve,
                      Random random);

}  // namespace Atoll::vrp::rich
