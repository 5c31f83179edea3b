// The checks of a day's own numbers, wherever it comes from.
#pragma once

#include "vrp/day.hpp"

namespace Atoll::vrp::rich {

// Throws InputError for a day that is malformed or too large. Names what has no name, gives every load all
// dimensions, sorts skills and windows, and gives a delivery the amount, the skills and the lock of its
// pickup.
Day checked_day(Day day);

}  // namespace Atoll::vrp::rich
