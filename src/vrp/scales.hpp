// Between users' numbers and the search's integers.
#pragma once

#include <algorithm>
#include <cmath>

namespace Atoll::vrp {

// The greatest power of ten that keeps the value within the limit.
inline double scale_for(double value, double limit) {
  constexpr double kMaxDigits = 12;
  return std::pow(10.0, std::min(std::floor(std::log10(limit / value)), kMaxDigits));
}

// Allows for the rounding of a sum of decimals.
inline bool exceeds(double value, double limit) { return value > limit + 1e-6 + 1e-12 * std::abs(limit); }

// The share by which the search's steps may lengthen short legs.
inline constexpr double kMaxBlur = 0.01;

}  // namespace Atoll::vrp
