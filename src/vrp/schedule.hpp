// Sizes the search from the instance, the budget and the hardware.
#pragma once

#include "engine/search.hpp"
#include "vrp/solution.hpp"

namespace Atoll::vrp {

// Collective. Resolves the schedule's options, but for `cooling` where the clock is to cool.
void resolve_schedule(const Prepared& prepared, const Solution& first, const Context& context,
                      Options& options);

}  // namespace Atoll::vrp
