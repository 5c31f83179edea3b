// AB-cycles: closed walks that take the edges of two parents, A and B, by turns.
//
// The team marks the edges that the parents do not share. One lane then walks them at random, and cuts off a
// cycle whenever it comes back to a city after an even number of steps.
#pragma once

#include <cstdint>

#include "kernels/common/arena.hpp"
#include "kernels/common/random.hpp"
#include "kernels/tsp/eax/population.hpp"

namespace Atoll::tsp {

struct Cycles {
  ATOLL_HD Cycles(Arena& arena, int size, int most)
      : marks(arena.take_fast<std::uint8_t>(size)),
        open(arena.take<int>(size)),
        path(arena.take<int>(2 * size + 1)),
        cities(arena.take<int>(2 * size)),
        starts(arena.take<int>(most + 1)) {}

  // Working memory; `open` and `path` are free once the cycles are traced.
  std::uint8_t* marks;
  int* open;
  int* path;

  // Cycle s is cities[starts[s] .. starts[s + 1]). An edge of A leads from each even index to the next.
  int* cities;
  int* starts;
  int count = 0;
  int differing = 0;  // edges of A that B lacks, whether traced or not

  ATOLL_HD int edges_in(int cycle) const { return (starts[cycle + 1] - starts[cycle]) / 2; }
};

namespace tracing {

// A city's marks: its unused edges to the low and high neighbour in A, then in B, then whether it is on the
// path at an even or an odd index.
inline constexpr int kUnusedEdges = 0b1111;
inline constexpr int kOnPath = 0b10000;

ATOLL_HD int lacking(Links these, Links others) {
  return int{!others.has(these.low)} | int{!others.has(these.high)} << 1;
}

// Takes a city that still has unused edges off the open list, at random.
ATOLL_HD int pick_start(const Cycles& cycles, int& open, Random& random) {
  while (open > 0) {
    const int index = random.below(open);
    const int city = cycles.open[index];
    if ((cycles.marks[city] & kUnusedEdges) != 0) return city;
    cycles.open[index] = cycles.open[--open];
  }
  return kNoCity;
}

// Moves the path's last loop, which ends at `city`, to the cycles. Returns the index at which it began.
ATOLL_HD int cut_off(const Cycles& cycles, int count, int index, int city) {
  int* const out = cycles.cities + cycles.starts[count];
  // Copied backwards, beginning with whichever of the loop's first two edges is A's.
  int length = 0;
  const bool arrived_by_a = index % 2 == 1;
  if (arrived_by_a) out[length++] = city;
  while (true) {
    const int passed = cycles.path[--index];
    if (passed == city && index % 2 == int{arrived_by_a}) break;
    cycles.marks[passed] &= ~(kOnPath << index % 2);
    out[length++] = passed;
  }
  if (!arrived_by_a) out[length++] = city;
  cycles.starts[count + 1] = cycles.starts[count] + length;
  return index;
}

// Returns the number of cycles. The path leaves even indices by an edge of A, and odd ones by an edge of B.
ATOLL_HD int walk(const Cycles& cycles, const Links* a, const Links* b, int open, int wanted, Random random) {
  cycles.starts[0] = 0;
  int count = 0;
  int index = 0;
  int city = kNoCity;
  std::uint32_t coins = 0;
  for (int step = 0; count < wanted; ++step) {
    if (index == 0 && (city = pick_start(cycles, open, random)) == kNoCity) break;
    coins = step % 32 == 0 ? random.bits() : coins >> 1;
    const int parent = index % 2;
    const Links* const links = parent == 0 ? a : b;
    const int marks = cycles.marks[city];
    const int unused = marks >> 2 * parent & 3;
    const int side = unused == 3 ? static_cast<int>(coins & 1) : unused >> 1;
    const int next = side == 0 ? links[city].low : links[city].high;
    cycles.marks[city] = (marks & ~(1 << (2 * parent + side))) | kOnPath << parent;
    cycles.path[index++] = city;

    const int next_marks = cycles.marks[next] & ~(1 << (2 * parent + int{links[next].high == city}));
    const int here_before = kOnPath << index % 2;
    cycles.marks[next] = next_marks & ~here_before;
    if ((next_marks & here_before) != 0) index = cut_off(cycles, count++, index, next);
    city = next;
  }
  return count;
}

}  // namespace tracing

// Traces up to `wanted` cycles, of any length.
template <class Team>
ATOLL_HD void trace(const Team& team, Cycles& cycles, const Links* __restrict__ a,
                    const Links* __restrict__ b, int cities, int wanted, Random random) {
  std::uint8_t* __restrict__ const marks = cycles.marks;
  int differing_ends = 0;
  for (int city = team.lane(); city < cities; city += team.size()) {
    const int only_in_a = tracing::lacking(a[city], b[city]);
    marks[city] = only_in_a | tracing::lacking(b[city], a[city]) << 2;
    differing_ends += only_in_a - (only_in_a >> 1);
  }
  cycles.differing = team_sum(team, differing_ends) / 2;
  const int open = team_select(team, cities, cycles.open, [&](int city) { return marks[city] != 0; });
  cycles.count = team.share(team.leads() ? tracing::walk(cycles, a, b, open, wanted, random) : 0);
}

}  // namespace Atoll::tsp
