#include "engine/evolution/interval.hpp"

#include <algorithm>
#include <cmath>

namespace Atoll {
namespace {

// Each parabola covers this share of the interval, and reaches its bound this far outside [0, 1].
constexpr double kCurvedShare = 0.05;
constexpr double kWidth = 1 + 2 * kCurvedShare;

}  // namespace

double Interval::value_at(double coordinate) const {
  const double from_min = std::abs(std::remainder(coordinate + kCurvedShare, 2 * kWidth));
  const double from_bound = std::min(from_min, kWidth - from_min);
  const double inwards = from_bound < 2 * kCurvedShare ? from_bound * from_bound / (4 * kCurvedShare)
                                                       : from_bound - kCurvedShare;
  return at_fraction(from_min < kWidth / 2 ? inwards : 1 - inwards);
}

double Interval::coordinate_of(double value, double near) const {
  const double first = coordinate_of(value);
  const double direct = std::remainder(first - near, 2 * kWidth);
  const double mirrored = std::remainder(-2 * kCurvedShare - first - near, 2 * kWidth);
  return near + (std::abs(direct) < std::abs(mirrored) ? direct : mirrored);
}

double Interval::fraction_of(double value) const {
  const auto scaled = [&](double number) { return is_logarithmic ? std::log(number) : number; };
  const double range = scaled(max) - scaled(min);
  return range > 0 ? std::clamp((scaled(value) - scaled(min)) / range, 0.0, 1.0) : 0;
}

double Interval::coordinate_of(double value) const {
  const double fraction = fraction_of(value);
  const double inwards = std::min(fraction, 1 - fraction);
  const double from_end =
      inwards < kCurvedShare ? std::sqrt(4 * kCurvedShare * inwards) - kCurvedShare : inwards;
  return fraction < 0.5 ? from_end : 1 - from_end;
}

double Interval::at_fraction(double fraction) const {
  if (!(fraction > 0)) return min;
  if (fraction >= 1) return max;
  const double value = is_logarithmic ? std::exp(std::lerp(std::log(min), std::log(max), fraction))
                                      : std::lerp(min, max, fraction);
  return std::clamp(value, min, max);
}

}  // namespace Atoll
