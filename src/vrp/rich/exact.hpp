// The best routes of a day with few stops, by trying all.
#pragma once

#include "vrp/rich/solution.hpp"

namespace Atoll::vrp::rich {

// Nothing if that would take over a second or so. The given routes, one for each vehicle, place the locked
// stops.
std::optional<Routes> exact_routes(const Prepared& prepared, const Routes& given);

}  // namespace Atoll::vrp::rich
