// Sorting networks: fixed sequences of comparisons that never branch on the data, so that the threads of a
// warp, or the lanes of a CPU vector, each sort their own keys in lockstep. All sort in descending order.
#pragma once

#include <cstdint>

#include "kernels/common/portable.hpp"

namespace Atoll::rank {

// Unlike std::max and std::min, these also apply lane by lane to SIMD vectors, as one instruction.
template <class Value>
ATOLL_HD Value lane_max(const Value& a, const Value& b) {
  return a > b ? a : b;
}

template <class Value>
ATOLL_HD Value lane_min(const Value& a, const Value& b) {
  return a < b ? a : b;
}

// Leaves the larger key in `first`.
template <class Key>
ATOLL_HD void compare_exchange(Key& first, Key& second) {
  const Key high = lane_max(first, second);
  second = lane_min(first, second);
  first = high;
}

template <class Key>
ATOLL_HD void sort_four(Key (&keys)[4]) {
  compare_exchange(keys[0], keys[1]);
  compare_exchange(keys[2], keys[3]);
  compare_exchange(keys[0], keys[2]);
  compare_exchange(keys[1], keys[3]);
  compare_exchange(keys[1], keys[2]);
}

// Sorts keys that descend and then ascend; when `Size` is a power of two, also the reverse. The keys are
// treated as the tail of a 32-key network whose head holds infinities, so comparators on the head drop out.
template <class Key, int Size>
ATOLL_HD void bitonic_merge(Key (&keys)[Size]) {
  constexpr int kLevels = 5;
  constexpr int kHead = (1 << kLevels) - Size;
  static_assert(kHead >= 0);
  ATOLL_UNROLL
  for (int level = kLevels - 1; level >= 0; --level) {
    const int gap = 1 << level;
    ATOLL_UNROLL
    for (int i = 0; i < Size; ++i) {
      if (((kHead + i) & gap) == 0 && i + gap < Size) compare_exchange(keys[i], keys[i + gap]);
    }
  }
}

// Calls `compare(i, j)`, i < j, for each comparator of Batcher's merge-exchange network on `size` items.
template <class Compare>
ATOLL_HD void merge_exchange(std::uint32_t size, const Compare& compare) {
  std::uint32_t half = 1;
  while (2 * half < size) half *= 2;
  for (std::uint32_t bit = half; bit > 0; bit /= 2) {
    // A pass compares items `gap` apart, from those whose index has `bit` equal to `side`.
    std::uint32_t gap = bit;
    std::uint32_t side = 0;
    for (std::uint32_t span = half; gap > 0; span /= 2) {
      for (std::uint32_t i = 0; i + gap < size; ++i) {
        if ((i & bit) == side) compare(i, i + gap);
      }
      gap = span - bit;
      side = bit;
    }
  }
}

}  // namespace Atoll::rank
