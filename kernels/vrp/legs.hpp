// The legs between places: as the user counts them, and as the integers that the search adds.
#pragma once

#include "kernels/common/metric.hpp"
#include "kernels/vrp/rounding.hpp"

namespace Atoll::vrp {

// In the search's units. With these, no sum in a region overflows.
inline constexpr int kMaxLeg = 1 << 20;
inline constexpr int kMaxAmount = 1 << 30;  // a load or a time

// Decimals are inexact, so a scaled value that is this near to an integer is that integer.
inline constexpr double kDecimalError = 1e-6;

// The search rounds what a route uses up, and what it may use down. So it never breaks a limit.
ATOLL_HD int units_used(double scaled) {
  return static_cast<int>(std::min<double>(std::ceil(scaled - kDecimalError), kMaxAmount));
}
ATOLL_HD int units_allowed(double scaled) {
  return static_cast<int>(std::min<double>(std::floor(scaled + kDecimalError), kMaxAmount));
}

// The search counts time as the distance that could be covered in it, so a leg's cost is also its time.
struct Legs {
  geo::Metric metric;
  LegRounding rounding = LegRounding::kNone;
  double scale = 1;  // units of cost in one of the user's units
  double speed = 1;  // the user's units of length in one of time

  ATOLL_HD double length(int from, int to) const {
    constexpr double kTenthsError = 1e-9;
    const double exact = from == to ? 0 : metric.between(from, to);
    switch (rounding) {
      case LegRounding::kNearest:
        return std::floor(exact + 0.5);
      case LegRounding::kTenths:
        return std::floor(10 * exact + kTenthsError) / 10;
      case LegRounding::kThousandths:
        return std::floor(1000 * exact + 0.5) / 1000;
      case LegRounding::kNone:
        break;
    }
    return exact;
  }

  // A missing road costs kMaxLeg.
  ATOLL_HD int cost(int from, int to) const {
    return std::min(units_used(length(from, to) * scale), int{kMaxLeg});
  }
};

}  // namespace Atoll::vrp
