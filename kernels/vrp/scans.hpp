// What the scans over a region's nodes share. Each finds the least of some keys, in a loop without branches.
#pragma once

#include "kernels/vrp/region.hpp"

namespace Atoll::vrp {

// A key orders by its value, which is from 0 up to kMaxKeyValue, and then by the node in its low bits.
inline constexpr int kNodeBits = 8;
inline constexpr int kMaxKeyValue = (1 << (32 - kNodeBits)) - 1;
inline constexpr unsigned kNoKey = ~0U;
static_assert(kMaxPositions <= 1 << kNodeBits);

ATOLL_HD unsigned key_of(int value, int node) { return (static_cast<unsigned>(value) << kNodeBits) + node; }
ATOLL_HD int value_of(unsigned key) { return static_cast<int>(key >> kNodeBits); }
ATOLL_HD int node_of(unsigned key) { return static_cast<int>(key & ((1U << kNodeBits) - 1)); }
// Turns a key into kNoKey by a bitwise or.
ATOLL_HD unsigned no_key_if(bool condition) { return -unsigned{condition}; }

// A set of routes in one word, so that a scan needs no lookup. Those that share a bit count as one.
class RouteMask {
 public:
  ATOLL_HD void add_if(bool condition, int route) { bits_ |= unsigned{condition} << (route & kLastBit); }
  // 1 or 0.
  ATOLL_HD unsigned has(int route) const { return bits_ >> (route & kLastBit) & 1; }

 private:
  static constexpr int kLastBit = 31;
  unsigned bits_ = 0;
};

// Visits the first `count` nodes, and on a GPU some more up to Region::scanned(). There a lane takes a few in
// a row, which it loads at once.
template <class Team, class Visit>
ATOLL_HD void scan(int count, const Visit& visit) {
  if constexpr (Team::size() == 1) {
    for (int node = 0; node < count; ++node) visit(node);
  } else {
    constexpr int kHalf = kMaxPositions / 2;
    constexpr int kNodesInARow = kHalf / Team::size();
    const auto visit_row = [&](int first) {
      ATOLL_UNROLL
      for (int offset = 0; offset < kNodesInARow; ++offset) visit(first + offset);
    };
    visit_row(kNodesInARow * Team::lane());
    if (count > kHalf) visit_row(kNodesInARow * Team::lane() + kHalf);
  }
}

// Visits those of the first `count` nodes, and of some more up to Region::scanned(), for which `passes`
// gives 1. That test becomes vector instructions on a CPU, if it takes no lookups.
template <class Passes, class Visit>
inline void sift(int count, const Passes& passes, const Visit& visit) {
  constexpr int kWordBits = 32;
  for (int first = 0; first < count; first += 2 * kWordBits) {
    unsigned words[2] = {};
    for (int half = 0; half < 2; ++half) {
      for (int bit = 0; bit < kWordBits; ++bit) words[half] |= passes(first + half * kWordBits + bit) << bit;
    }
    for (std::uint64_t left = words[0] | std::uint64_t{words[1]} << kWordBits; left != 0; left &= left - 1)
      visit(first + __builtin_ctzll(left));
  }
}

}  // namespace Atoll::vrp
