// Normally distributed random numbers, on the host.
#pragma once

#include <cmath>
#include <numbers>

#include "kernels/common/random.hpp"

namespace Atoll {

// The Box-Muller transform.
inline double standard_normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.precise_unit()));
  return radius * std::cos(2 * std::numbers::pi * random.unit());
}

}  // namespace Atoll
