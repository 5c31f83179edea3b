// Spellings for code that compiles for both host and device.
#pragma once

#include <algorithm>
#include <cstdint>

#ifdef __CUDACC__
#define ATOLL_HD __host__ __device__ __forceinline__
#define ATOLL_HD_OUTLINE __host__ __device__ __noinline__
#else
#define ATOLL_HD inline
#define ATOLL_HD_OUTLINE __attribute__((noinline))
#endif

#ifdef __CUDA_ARCH__
#define ATOLL_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define ATOLL_UNROLL
#else
#define ATOLL_UNROLL _Pragma("GCC unroll 32")
#endif

namespace Atoll {

// What evolution minimises. It is an integer so that sums do not depend on their order.
using Cost = std::int64_t;

template <class T>
ATOLL_HD void exchange(T& a, T& b) {
  const T held = a;
  a = b;
  b = held;
}

ATOLL_HD int lowest_set_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

template <class T>
ATOLL_HD constexpr T divide_up(T value, T step) {
  return (value + step - 1) / step;
}

template <class T>
ATOLL_HD constexpr T round_up(T value, T step) {
  return divide_up(value, step) * step;
}

}  // namespace Atoll
