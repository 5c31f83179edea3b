// Sizes a day's search from the day, the budget and the hardware.
#pragma once

#include "engine/search.hpp"
#include "vrp/rich/solution.hpp"

namespace Atoll::vrp::rich {

// Collective. Resolves the schedule's options, but for `cooling` where the clock is to cool.
void resolve_schedule(const Prepared& prepared, const Solution& first, const Context& context,
                      const StopConditions& stop, VrpOptions& options);

}  // namespace Atoll::vrp::rich
