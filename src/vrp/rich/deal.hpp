// Which of several like vehicles drives which route, which the search leaves to chance.
#pragma once

#include "vrp/rich/prepare.hpp"

namespace Atoll::vrp::rich {

// A route goes to the vehicle that had most of its stops in the given routes, if that is free, and otherwise
// to the first that is. One with a locked stop stays.
Routes dealt(const Prepared& prepared, Routes routes, const Routes& given);

}  // namespace Atoll::vrp::rich
