// Decomposes the edges in which parents A and B differ into AB-cycles: closed walks whose edges come from A
// and from B alternately.
//
// The whole team flags the differing edges. Its leader then walks them at random, and extracts a cycle
// whenever the path returns to a city after an even number of steps.
#pragma once

#include <cstdint>

#include "kernels/common/arena.hpp"
#include "kernels/common/random.hpp"
#include "kernels/common/team_algorithms.hpp"
#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

// The AB-cycles of one pair. The arrays are the team's, and each lane has a copy of the counts.
struct AbCycles {
  ATOLL_HD AbCycles(Arena& arena, int city_count, int max_cycles)
      : flags(arena.borrow_shared<std::uint8_t>(city_count)),
        start_cities(arena.allocate<int>(city_count)),
        path(arena.allocate<int>(2 * city_count + 1)),
        cities(arena.allocate<int>(2 * city_count)),
        offsets(arena.allocate<int>(max_cycles + 1)) {}

  // Scratch space for tracing. CycleContacts reuses start_cities and path.
  std::uint8_t* flags;  // for each city; see namespace tracing. Overlaps later shared allocations.
  int* start_cities;    // the cities that may still have unused edges
  int* path;            // the walk so far, without the cycles extracted from it

  // Cycle s is cities[offsets[s] .. offsets[s + 1]). An A-edge leads from each even index to the next city,
  // and a B-edge from each odd index to the next, or from the last back to the first.
  int* cities;
  int* offsets;
  int count = 0;
  int differing_edges = 0;  // the edges of A that B lacks, whether traced or not

  // A cycle has as many B-edges.
  ATOLL_HD int a_edges_in(int cycle) const { return (offsets[cycle + 1] - offsets[cycle]) / 2; }
};

// An E-set: the AB-cycles whose B-edges replace their A-edges in a child.
struct ESet {
  const int* cycles;
  int count;
};

namespace tracing {

// The path leaves its even indices by an A-edge and its odd ones by a B-edge, so an index's parity is also a
// parent: 0 for A and 1 for B. A city's flags are:
//   bits 0, 1   its A-edges to its low and its high neighbour differ from B's, and are still unused
//   bits 2, 3   the same for its B-edges
//   bits 4, 5   it is on the path at an even index, at an odd index
inline constexpr int kBitsPerParent = 2;
inline constexpr int kBothEdges = 0b11;
inline constexpr int kAllEdges = 0b1111;

// `side` is 0 for the low neighbour and 1 for the high one.
ATOLL_HD int edge_flag(int parent, int side) { return 1 << (kBitsPerParent * parent + side); }
ATOLL_HD int on_path_flag(int parity) { return 0b10000 << parity; }

// A bit for each side of `these` whose neighbour is not among `others`.
ATOLL_HD int differing_sides(Neighbours these, Neighbours others) {
  return int{!others.contains(these.low)} | int{!others.contains(these.high)} << 1;
}

// A random city with unused edges, or kNoCity. Exhausted cities that it draws are dropped from start_cities.
ATOLL_HD int pick_start(const AbCycles& cycles, int& start_count, Random& random) {
  while (start_count > 0) {
    const int index = random.below(start_count);
    const int city = cycles.start_cities[index];
    if ((cycles.flags[city] & kAllEdges) != 0) return city;
    cycles.start_cities[index] = cycles.start_cities[--start_count];
  }
  return kNoCity;
}

// The random walk over the unused edges. For one lane only. Each step waits for the one before, so the parent
// is a template argument, which keeps arithmetic on parities out of that chain.
class Walk {
 public:
  ATOLL_HD Walk(const AbCycles& cycles, const Neighbours* a, const Neighbours* b, const Random& random)
      : cycles_(cycles), a_(a), b_(b), random_(random) {}

  // Traces cycles until there are `max_cycles` or no edge is left, and returns their number.
  ATOLL_HD int run(int start_count, int max_cycles) {
    constexpr int kStepsPerDraw = 32;
    cycles_.offsets[0] = 0;
    for (unsigned steps = 0; count_ < max_cycles; steps += 2) {
      if (index_ == 0) {
        city_ = pick_start(cycles_, start_count, random_);
        if (city_ == kNoCity) break;
        flags_ = cycles_.flags[city_];
        onward_ = a_[city_];
      }
      if (steps % kStepsPerDraw == 0) random_bits_ = random_.bits();
      step<0>();
      if (count_ < max_cycles) step<1>();
    }
    return count_;
  }

 private:
  template <int kParent>
  ATOLL_HD void step() {
    // Leave by an unused edge of the parent, at random if there are two.
    const int unused = (flags_ >> (kBitsPerParent * kParent)) & kBothEdges;
    const int side = unused == kBothEdges ? static_cast<int>(random_bits_ & 1) : unused >> 1;
    random_bits_ >>= 1;
    const int next = side == 0 ? onward_.low : onward_.high;
    // Both parents are read at once, so that a step waits for memory only once.
    const int next_high = (kParent == 0 ? a_ : b_)[next].high;
    onward_ = (kParent == 0 ? b_ : a_)[next];
    cycles_.flags[city_] = (flags_ & ~edge_flag(kParent, side)) | on_path_flag(kParent);
    cycles_.path[index_++] = city_;

    // Use up the edge at its other end too. An earlier visit there of the same parity closes a cycle.
    flags_ = cycles_.flags[next] & ~edge_flag(kParent, int{next_high == city_});
    city_ = next;
    if ((flags_ & on_path_flag(1 - kParent)) != 0) extract_cycle<kParent>();
  }

  // An edge of `kParent` has closed a loop. Moves the loop from the path to a new cycle.
  template <int kParent>
  ATOLL_HD void extract_cycle() {
    cycles_.flags[city_] = flags_ & ~on_path_flag(1 - kParent);
    // The loop is copied backwards. city_ goes first or last, so that the cycle begins with an A-edge.
    if (kParent == 0) cycles_.cities[cycles_end_++] = city_;
    while (true) {
      index_ -= 2;
      const int earlier = cycles_.path[index_];  // at an index of the same parity as city_
      move_to_cycle(cycles_.path[index_ + 1], kParent);
      if (earlier == city_) break;
      move_to_cycle(earlier, 1 - kParent);
    }
    if (kParent == 1) cycles_.cities[cycles_end_++] = city_;
    cycles_.offsets[++count_] = cycles_end_;
    flags_ = cycles_.flags[city_];
  }

  ATOLL_HD void move_to_cycle(int city, int parity) {
    cycles_.flags[city] &= ~on_path_flag(parity);
    cycles_.cities[cycles_end_++] = city;
  }

  AbCycles cycles_;
  const Neighbours* a_;
  const Neighbours* b_;
  Random random_;
  std::uint32_t random_bits_ = 0;  // one is used up in each step
  int count_ = 0;                  // of the cycles extracted
  int cycles_end_ = 0;             // their cities in all

  int city_ = kNoCity;   // where the walk is
  int index_ = 0;        // of that city on the path
  int flags_ = 0;        // its flags, which are stored when the walk leaves it
  Neighbours onward_{};  // its neighbours in the parent whose turn it is
};

}  // namespace tracing

// Fills `cycles` with up to `max_cycles` AB-cycles of the tours `a` and `b`. Collective.
template <class Team>
ATOLL_HD void trace_ab_cycles(const Team& team, AbCycles& cycles, const Neighbours* __restrict__ a,
                              const Neighbours* __restrict__ b, int cities, int max_cycles, Random random) {
  std::uint8_t* __restrict__ const flags = cycles.flags;
  int differing_ends = 0;
  for (int city = team.lane(); city < cities; city += team.size()) {
    const int only_in_a = tracing::differing_sides(a[city], b[city]);
    const int only_in_b = tracing::differing_sides(b[city], a[city]);
    flags[city] = only_in_a | only_in_b << tracing::kBitsPerParent;
    differing_ends += only_in_a - (only_in_a >> 1);  // the population count of two bits
  }
  cycles.differing_edges = team_sum(team, differing_ends) / 2;

  const int start_count =
      team_select(team, cities, cycles.start_cities, [&](int city) { return flags[city] != 0; });
  const int count = team.is_leader() ? tracing::Walk(cycles, a, b, random).run(start_count, max_cycles) : 0;
  cycles.count = team.broadcast(count);
}

}  // namespace Atoll::tsp
