// The passes that take the greedy tour to a local optimum without needless long edges. They are a multilevel
// descent, which frees the longest edges first, and then EAX on the links between any clusters.
#pragma once

#include <optional>

#include "tsp/regions/pass_costs.hpp"
#include "tsp/regions/pass_history.hpp"

namespace Atoll::tsp {

// Lin-Kernighan's reversals slow down in a larger region, and its kicks often meet the border of a smaller
// one.
inline constexpr int kRegionCities = 8000;

// Returns nothing once the opening is over. `long_edges` is how many of the tour's longest edges make up half
// of it. `seconds_left` is infinite without a budget.
std::optional<Pass> opening_pass(const PassHistory& history, const PassCosts& costs, int long_edges,
                                 double seconds_left);

}  // namespace Atoll::tsp
