// The AB-cycles of a pair of parents: closed walks whose edges come from A and from B alternately. Together
// they hold the edges in which the parents differ. tracing.hpp finds them.
#pragma once

#include "kernels/common/arena.hpp"

namespace Atoll::tsp {

// The arrays are the team's, and each lane has a copy of the counts.
struct AbCycles {
  // Only parents that are as unlike as random tours have more, and the rest of theirs are left out.
  ATOLL_HD static int capacity(int city_count) { return std::min(city_count / 2, 256 + city_count / 8); }

  ATOLL_HD AbCycles(Arena& arena, int city_count)
      : cities(arena.allocate<int>(2 * city_count)), offsets(arena.allocate<int>(capacity(city_count) + 1)) {}

  // Cycle s is cities[offsets[s] .. offsets[s + 1]). An A-edge leads from each even index to the next city,
  // and a B-edge from each odd index to the next, or from the last back to the first.
  int* cities;
  int* offsets;
  int count = 0;
  int differing_edges = 0;  // the edges of A that B lacks

  // A cycle has as many B-edges.
  ATOLL_HD int a_edges_in(int cycle) const { return (offsets[cycle + 1] - offsets[cycle]) / 2; }
};

// An E-set: the AB-cycles whose B-edges replace their A-edges in a child.
struct ESet {
  const int* cycles;
  int count;
};

}  // namespace Atoll::tsp
