// Sorting networks: fixed sequences of comparisons that never branch on the data, so that the threads of a
// warp, or the lanes of a CPU vector, can each sort their own keys in lockstep. All sort largest first.
#pragma once

#include <cstdint>

#include "kernels/common/portable.hpp"

namespace Atoll::rank {

// Unlike lesser() and greater(), these have the form that compilers turn into one vector instruction.
template <class Key>
ATOLL_HD Key larger(const Key& a, const Key& b) {
  return a > b ? a : b;
}

template <class Key>
ATOLL_HD Key smaller(const Key& a, const Key& b) {
  return a < b ? a : b;
}

template <class Key>
ATOLL_HD void order(Key& first, Key& second) {
  const Key high = larger(first, second);
  second = smaller(first, second);
  first = high;
}

template <class Key>
ATOLL_HD void sort_four(Key (&keys)[4]) {
  order(keys[0], keys[1]);
  order(keys[2], keys[3]);
  order(keys[0], keys[2]);
  order(keys[1], keys[3]);
  order(keys[1], keys[2]);
}

// Sorts keys that fall and then rise; when `Size` is a power of two, also keys that rise and then fall.
// Other sizes act as the tail of 32 keys whose head is infinite, and so never moves.
template <class Key, int Size>
ATOLL_HD void sort_bitonic(Key (&keys)[Size]) {
  static_assert(Size <= 32);
  constexpr int kHead = 32 - Size;
  ATOLL_UNROLL
  for (int level = 4; level >= 0; --level) {
    const int gap = 1 << level;
    ATOLL_UNROLL
    for (int i = 0; i < Size; ++i) {
      if (((kHead + i) & gap) == 0 && i + gap < Size) order(keys[i], keys[i + gap]);
    }
  }
}

// Calls `compare(i, j)`, i < j, for each comparator of Batcher's merge-exchange network on `size` items.
template <class Compare>
ATOLL_HD void merge_exchange(std::uint32_t size, const Compare& compare) {
  std::uint32_t half = 1;
  while (2 * half < size) half *= 2;
  for (std::uint32_t bit = half; bit > 0; bit /= 2) {
    std::uint32_t gap = bit;
    std::uint32_t side = 0;
    for (std::uint32_t span = half; gap > 0; gap = span - bit, span /= 2, side = bit) {
      for (std::uint32_t i = 0; i + gap < size; ++i) {
        if ((i & bit) == side) compare(i, i + gap);
      }
    }
  }
}

}  // namespace Atoll::rank
