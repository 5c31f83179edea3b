// The solution that a day's search starts from.
#pragma once

#include "vrp/rich/solution.hpp"

namespace Atoll::vrp::rich {

// Keeps all of the given routes that still holds, and fits the other orders in. With few stops it is the best
// there is. Throws InputError for routes that are malformed, and if the locked stops cannot be kept.
Solution first_solution(const Prepared& prepared, const Timetabler& timetabler, const Routes& given,
                        int threads);

}  // namespace Atoll::vrp::rich
