// A lower bound and its gap in words. Both are rounded away from the optimum, so that they stay true.
#pragma once

#include <string>

namespace Atoll {

// A whole number in full, and any other to ten significant digits.
std::string bound_text(double lower_bound);

// "at most 0.83% above the optimum", or "proved optimal" for a gap of 0.
std::string gap_text(double gap);

}  // namespace Atoll
