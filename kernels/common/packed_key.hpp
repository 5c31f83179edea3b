// Two ints in one 64-bit integer that compares like the pair (high, low). With a value in the high half and
// its index in the low half, a minimum is an arg-min whose ties go to the lowest index.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#include "kernels/common/portable.hpp"

namespace Atoll {

using PackedKey = std::int64_t;

// The identity of a minimum.
inline constexpr PackedKey kMaxKey = std::numeric_limits<PackedKey>::max();

// `low` must not be negative.
ATOLL_HD PackedKey pack_key(int high, int low) { return high * (PackedKey{1} << 32) + low; }
ATOLL_HD int high_half(PackedKey key) { return static_cast<int>(key >> 32); }
ATOLL_HD int low_half(PackedKey key) { return static_cast<int>(key & 0xFFFFFFFF); }

// A choice and its cost. The least has the lowest cost, and of those the lowest key.
struct PricedKey {
  Cost cost;
  PackedKey key;

  // Evaluates every term, to avoid a branch.
  ATOLL_HD bool operator<(const PricedKey& other) const {
    return (cost < other.cost) | ((cost == other.cost) & (key < other.key));
  }
};

// An int that compares like the number, which must not be NaN.
ATOLL_HD int ordered_bits(float value) {
  int bits = 0;
  memcpy(&bits, &value, sizeof(bits));
  return bits < 0 ? bits ^ std::numeric_limits<int>::max() : bits;
}

}  // namespace Atoll
