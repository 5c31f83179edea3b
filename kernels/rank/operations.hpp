// The operations of a ranking formula, defined once for the kernels and for scores in double precision.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/common/portable.hpp"

namespace Atoll::rank {

// Ordered by their number of operands.
enum class Operation : std::uint16_t {
  kIdentity,
  kNegate,
  kNot,
  kAbs,
  kSqrt,
  kExp,
  kLn,
  kLog10,

  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMin,
  kMax,
  kPow,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kEqual,
  kNotEqual,
  kAnd,
  kOr,

  kSelect,
};

ATOLL_HD constexpr int operand_count(Operation operation) {
  return operation < Operation::kAdd ? 1 : operation < Operation::kSelect ? 2 : 3;
}

ATOLL_HD constexpr bool is_comparison(Operation operation) {
  return Operation::kLess <= operation && operation <= Operation::kNotEqual;
}

// Calls `apply` with the operation as a function of three numbers or SIMD vectors, of which it may ignore the
// last two. `Math` supplies the elementary functions. A comparison gives 1 or 0, any value but 0 is true, and
// as in Java, min and max pass on NaN.
template <class Real, class Math, class Apply>
ATOLL_HD void dispatch_operation(Operation operation, const Apply& apply) {
  const Real zero{};
  const Real one = zero + 1;
  const Real infinity = zero + INFINITY;
  switch (operation) {
    case Operation::kIdentity:
      return apply([](Real x, Real, Real) { return x; });
    case Operation::kNegate:
      return apply([](Real x, Real, Real) { return -x; });
    case Operation::kNot:
      return apply([&](Real x, Real, Real) { return x == zero ? one : zero; });
    case Operation::kAbs:
      return apply([](Real x, Real, Real) { return Math::abs(x); });
    case Operation::kSqrt:
      return apply([](Real x, Real, Real) { return Math::sqrt(x); });
    case Operation::kExp:
      return apply([](Real x, Real, Real) { return Math::exp(x); });
    case Operation::kLn:
      return apply([](Real x, Real, Real) { return Math::ln(x); });
    case Operation::kLog10:
      return apply([](Real x, Real, Real) { return Math::log10(x); });
    case Operation::kAdd:
      return apply([](Real x, Real y, Real) { return x + y; });
    case Operation::kSubtract:
      return apply([](Real x, Real y, Real) { return x - y; });
    case Operation::kMultiply:
      return apply([](Real x, Real y, Real) { return x * y; });
    case Operation::kDivide:
      return apply([](Real x, Real y, Real) { return x / y; });
    case Operation::kMin:  // the inner choice keeps a NaN in x, and the outer one in y
      return apply([&](Real x, Real y, Real) { return y <= infinity ? (y < x ? y : x) : y; });
    case Operation::kMax:
      return apply([&](Real x, Real y, Real) { return y <= infinity ? (y > x ? y : x) : y; });
    case Operation::kPow:
      return apply([](Real x, Real y, Real) { return Math::pow(x, y); });
    case Operation::kLess:
      return apply([&](Real x, Real y, Real) { return x < y ? one : zero; });
    case Operation::kLessOrEqual:
      return apply([&](Real x, Real y, Real) { return x <= y ? one : zero; });
    case Operation::kGreater:
      return apply([&](Real x, Real y, Real) { return x > y ? one : zero; });
    case Operation::kGreaterOrEqual:
      return apply([&](Real x, Real y, Real) { return x >= y ? one : zero; });
    case Operation::kEqual:
      return apply([&](Real x, Real y, Real) { return x == y ? one : zero; });
    case Operation::kNotEqual:
      return apply([&](Real x, Real y, Real) { return x == y ? zero : one; });
    case Operation::kAnd:
      return apply([&](Real x, Real y, Real) { return x == zero ? zero : y == zero ? zero : one; });
    case Operation::kOr:
      return apply([&](Real x, Real y, Real) { return x != zero ? one : y != zero ? one : zero; });
    case Operation::kSelect:
      return apply([&](Real x, Real y, Real z) { return x == zero ? z : y; });
  }
}

}  // namespace Atoll::rank
