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

// ATOLL_NO_UNROLL acts on a GPU only. It is for short loops in code that overflows the instruction cache.
#ifdef __CUDA_ARCH__
#define ATOLL_UNROLL _Pragma("unroll")
#define ATOLL_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define ATOLL_UNROLL
#define ATOLL_NO_UNROLL
#else
#define ATOLL_UNROLL _Pragma("GCC unroll 32")
#define ATOLL_NO_UNROLL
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

ATOLL_HD int count_set_bits(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  // Callers have few bits set, and __builtin_popcount is a library call unless the target has the
  // instruction.
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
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
