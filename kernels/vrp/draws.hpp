// Random numbers for annealing: cheaper than Philox, and the same in every lane and on every device.
#pragma once

#include <cstring>

#include "kernels/common/random.hpp"

namespace Atoll::vrp {

// Of floats from 0, they order as the values do.
ATOLL_HD int float_bits(float value) {
  int bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

class Draws {
 public:
  ATOLL_HD explicit Draws(std::uint32_t seed) : seed_(seed) {}

  ATOLL_HD std::uint32_t bits() { return bits_for(++count_, seed_); }
  ATOLL_HD int below(int bound) { return static_cast<int>(std::uint64_t{bits()} * bound >> 32); }

  // Of mean 1. The logarithm is a parabola on each binade, since libraries' logarithms differ in their last
  // bit.
  ATOLL_HD float exponential() {
    constexpr int kMantissaBits = 23;
    constexpr int kExponentOf2To32 = 127 + 32;
    constexpr float kLn2 = 0.693147F;
    constexpr float kBulge = 0.3466F;
    const int word = float_bits(static_cast<float>(bits() | 1));
    const float fraction = static_cast<float>(word & ((1 << kMantissaBits) - 1)) / (1 << kMantissaBits);
    const auto exponent = static_cast<float>((word >> kMantissaBits) - kExponentOf2To32);
    return -kLn2 * (exponent + fraction + kBulge * fraction * (1 - fraction));
  }

 private:
  std::uint32_t seed_;
  int count_ = 0;
};

}  // namespace Atoll::vrp
