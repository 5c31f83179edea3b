// exp, ln and pow in single precision, for floats and for SIMD vectors of them.
//
// They use only basic arithmetic, so every processor and GPU gives the same bits, which no two maths
// libraries do. `Key` is the unsigned integer type with the lanes of `Real`. exp and ln are good to 3e-7 of
// their value.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/rank/accumulators.hpp"

namespace Atoll::rank {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kMinNormal = std::numeric_limits<float>::min();
inline constexpr int kMantissaBits = 23;
inline constexpr std::uint32_t kExponentBias = 127;

// ln 2 in two parts. The first has so few bits that its product with any exponent is exact.
inline constexpr float kLn2High = 355.0F / 512;
inline constexpr float kLn2Low = static_cast<float>(0.6931471805599453 - 355.0 / 512);

template <class Key, class Real>
ATOLL_HD Real lane_abs(const Real& x) {
  return reinterpret_bits<Real>(reinterpret_bits<Key>(x) & ~kSignBit);
}

// Gives 0 where the result would be subnormal.
template <class Key, class Real>
ATOLL_HD Real lane_exp(const Real& x) {
  constexpr float kLog2E = 1.442695F;
  constexpr float kMaxArgument = 88.72F;
  constexpr float kMinArgument = -87.33F;
  constexpr int kDegree = 8;
  // x = n ln 2 + r. The sum leaves n, plus the bias, in the low bits.
  const Real shifted = lane_min(x * kLog2E, Real{} + kExponentBias * 1.0F) + (kTwoPow23 + kExponentBias);
  const Real n = shifted - (kTwoPow23 + kExponentBias);
  const Real r = x - n * kLn2High - n * kLn2Low;
  Real taylor = Real{} + 1.0F;
  ATOLL_UNROLL
  for (int term = kDegree; term > 0; --term) taylor = 1.0F + r * (1.0F / static_cast<float>(term)) * taylor;
  const Real value = taylor * reinterpret_bits<Real>(reinterpret_bits<Key>(shifted) << kMantissaBits);
  return x > kMaxArgument ? Real{} + kInfinity : x < kMinArgument ? Real{} : value;
}

template <class Key, class Real>
ATOLL_HD Real lane_ln(const Real& x) {
  constexpr std::uint32_t kOneBits = kExponentBias << kMantissaBits;
  constexpr std::uint32_t kSqrtHalfBits = 0x3F3504F3U;
  // x = m 2^n, with m from the square root of a half to that of two.
  const Real normal = x < kMinNormal ? x * kTwoPow23 : x;
  const Key bits = reinterpret_bits<Key>(normal) + (kOneBits - kSqrtHalfBits);
  const Real m = reinterpret_bits<Real>((bits & kMantissaMask) + kSqrtHalfBits);
  const Real biased =
      reinterpret_bits<Real>(bits >> kMantissaBits | kTwoPow23Bits) - (kTwoPow23 + kExponentBias);
  const Real n = x < kMinNormal ? biased - kMantissaBits * 1.0F : biased;
  // ln m = 2 artanh s
  const Real s = (m - 1.0F) / (m + 1.0F);
  const Real s2 = s * s;
  const Real series = 2.0F + s2 * (2.0F / 3 + s2 * (2.0F / 5 + s2 * (2.0F / 7 + s2 * (2.0F / 9))));
  const Real value = n * kLn2High + (n * kLn2Low + s * series);
  const Real outside = x == 0.0F ? Real{} - kInfinity : Real{} + kNotANumber;
  return x == kInfinity ? x : x > 0.0F ? value : outside;
}

// As Java's Math.pow, a negative base needs an integer exponent.
template <class Key, class Real>
ATOLL_HD Real lane_pow(const Real& base, const Real& exponent) {
  const Real magnitude = lane_exp<Key>(exponent * lane_ln<Key>(lane_abs<Key>(base)));
  // From 2^23 on every float is an integer, and is taken to be even.
  const Real size = lane_min(lane_abs<Key>(exponent), Real{} + kTwoPow23);
  const Real rounded = size + kTwoPow23;
  const Key sign_if_odd = reinterpret_bits<Key>(rounded) << 31;
  const Real of_negative = rounded - kTwoPow23 == size
                               ? reinterpret_bits<Real>(reinterpret_bits<Key>(magnitude) | sign_if_odd)
                               : Real{} + kNotANumber;
  return exponent == 0.0F ? Real{} + 1.0F : base < 0.0F ? of_negative : magnitude;
}

}  // namespace Atoll::rank
