
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tsp/app/results.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kBoundDigits = 10;  // as for a tour's length
constexpr int kGapDigits = 2;
// No instance with whole distances has a longer tour.
constexpr double kWholeLimit = 1e18;

// How many decimals a positive number needs to show this many significant digits.
int decimals_for(long double value, int digits) {
  return digits - 1 - static_cast<int>(std::floor(std::log10(value)));
}

}  // namespace

std::string bound_text(double lower_bound) {
  if (lower_bound < kWholeLimit && lower_bound == std::floor(lower_bound))
    return fmt::format("{:.0f}", lower_bound);
  const long double shift = std::pow(10.0L, decimals_for(lower_bound, kBoundDigits));
  return fmt::format("{:.{}g}", static_cast<double>(std::floor(lower_bound * shift) / shift), kBoundDigits);
}

std::string gap_text(double gap) {
  if (gap <= 0) return "proved optimal";
  const int decimals = std::max(decimals_for(100.0L * gap, kGapDigits), 0);
  const double shift = std::pow(10.0, decimals);
  return fmt::format("at most {:.{}f}% above the optimum", std::ceil(100 * gap * shift) / shift, decimals);
}

}  // namespace Atoll::tsp
