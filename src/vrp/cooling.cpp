#include "vrp/cooling.hpp"

#include <cmath>

namespace Atoll::vrp {

double power(double base, double exponent) {
  constexpr int kBits = 30;
  double result = 1;
  for (int bit = 0; bit < kBits; ++bit) {
    base = std::sqrt(base);
    exponent *= 2;
    if (exponent >= 1) {
      result *= base;
      exponent -= 1;
    }
  }
  return result;
}

double cooled(double first, double annealed) {
  // A search that starts cool still falls to this share of its start.
  constexpr double kMaxFinalShare = 0.2;
  return first * power(std::min(kFinalTemperature / first, kMaxFinalShare), annealed);
}

double progress_of(std::int64_t generation, double seconds, const VrpOptions& options,
                   const StopConditions& stop, Communicator& communicator) {
  if (const std::optional<int>& cooling = options.cooling)
    return static_cast<double>((generation - 1) % *cooling + 1) / *cooling;
  return std::min(communicator.all_gather_values(seconds).front() / stop.seconds.value(), 1.0);
}

}  // namespace Atoll::vrp
