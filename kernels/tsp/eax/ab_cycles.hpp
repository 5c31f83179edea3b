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
      : flags(arena.allocate_shared<std::uint8_t>(city_count)),
        start_cities(arena.allocate<int>(city_count)),
        path(arena.allocate<int>(2 * city_count + 1)),
        cities(arena.allocate<int>(2 * city_count)),
        offsets(arena.allocate<int>(max_cycles + 1)) {}

  // Scratch space for tracing. Later steps reuse start_cities and path.
  std::uint8_t* flags;  // for each city; see namespace tracing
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

// The path has come back to `city` at `index`. Moves the loop that this closes from the path to cycle number
// `cycle`, and returns the index of the earlier visit.
ATOLL_HD int extract_cycle(const AbCycles& cycles, int cycle, int index, int city) {
  int* const out = cycles.cities + cycles.offsets[cycle];
  // The loop is copied backwards. `city` goes first or last, so that the cycle begins with an A-edge.
  int length = 0;
  const bool arrived_by_a = index % 2 == 1;
  if (arrived_by_a) out[length++] = city;
  while (true) {
    const int earlier = cycles.path[--index];
    if (earlier == city && index % 2 == int{arrived_by_a}) break;
    cycles.flags[earlier] &= ~on_path_flag(index % 2);
    out[length++] = earlier;
  }
  if (!arrived_by_a) out[length++] = city;
  cycles.offsets[cycle + 1] = cycles.offsets[cycle] + length;
  return index;
}

// Traces cycles until there are `max_cycles` or no edge is left, and returns their number. For one lane only.
ATOLL_HD int walk(const AbCycles& cycles, const Neighbours* a, const Neighbours* b, int start_count,
                  int max_cycles, Random random) {
  constexpr int kBitsPerDraw = 32;
  cycles.offsets[0] = 0;
  int count = 0;
  int index = 0;  // of `city` on the path
  int city = kNoCity;
  std::uint32_t random_bits = 0;  // one is used up in each step
  for (int step = 0; count < max_cycles; ++step) {
    if (index == 0) {
      city = pick_start(cycles, start_count, random);
      if (city == kNoCity) break;
    }
    random_bits = step % kBitsPerDraw == 0 ? random.bits() : random_bits >> 1;

    // Leave by an unused edge of the parent whose turn it is, at random if there are two.
    const int parent = index % 2;
    const Neighbours* const neighbours = parent == 0 ? a : b;
    const int flags = cycles.flags[city];
    const int unused = (flags >> (kBitsPerParent * parent)) & kBothEdges;
    const int side = unused == kBothEdges ? static_cast<int>(random_bits & 1) : unused >> 1;
    const int next = side == 0 ? neighbours[city].low : neighbours[city].high;
    cycles.flags[city] = (flags & ~edge_flag(parent, side)) | on_path_flag(parent);
    cycles.path[index++] = city;

    // Use up the edge at its other end too. An earlier visit there of the same parity closes a cycle.
    const int next_flags = cycles.flags[next] & ~edge_flag(parent, int{neighbours[next].high == city});
    const int same_parity = on_path_flag(index % 2);
    cycles.flags[next] = next_flags & ~same_parity;
    if ((next_flags & same_parity) != 0) index = extract_cycle(cycles, count++, index, next);
    city = next;
  }
  return count;
}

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
  const int count = team.is_leader() ? tracing::walk(cycles, a, b, start_count, max_cycles, random) : 0;
  cycles.count = team.broadcast(count);
}

}  // namespace Atoll::tsp
