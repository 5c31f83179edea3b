// Which AB-cycles are adjacent in parent A, for the block2 strategy. Take the cycles' A-edges in A's order.
// Each is in contact with the one before it and the one after it, whatever shared edges lie between. The
// number of contacts between two cycles is their weight in the tabu search of block2.hpp.
#pragma once

#include "kernels/common/packed_key.hpp"
#include "kernels/tsp/eax/child.hpp"

namespace Atoll::tsp {

// A-edge e is (AbCycles::cities[2e], AbCycles::cities[2e + 1]). Its rank is its index in A's order among the
// A-edges of all the cycles.
struct CycleContacts {
  ATOLL_HD CycleContacts(Arena& arena, int cities, int max_cycles)
      : sorted_positions(arena.allocate<int>(cities)),
        adjacent(arena.allocate<int>(2 * cities)),
        cycle_by_rank(arena.allocate<int>(cities)),
        degrees(arena.allocate<int>(max_cycles)),
        by_size(arena.allocate<PackedKey>(max_cycles)) {}

  int* sorted_positions;  // of the A-edges
  int* adjacent;          // at 2e and 2e + 1, the cycles of the A-edges before and after edge e
  int* cycle_by_rank;     // the cycle that contains the A-edge of each rank
  int* degrees;           // for each cycle, its contacts with other cycles
  PackedKey* by_size;     // (-A-edges, cycle), sorted, so the largest cycle is first

  // The largest cycle for n = 0.
  ATOLL_HD int nth_largest(int n) const { return low_half(by_size[n]); }

  // Fills in the arrays. Collective.
  template <class Team>
  ATOLL_HD void find(const Team& team, const Graph& graph, const ArrayTour& a, const AbCycles& cycles) const {
    const int edges = cycles.offsets[cycles.count] / 2;

    // Until the last loop, adjacent[2e] holds first the position of edge e, and then its rank.
    for (int edge = team.lane(); edge < edges; edge += team.size()) {
      const int position = locate_edge(graph, a, cycles.cities[2 * edge], cycles.cities[2 * edge + 1]);
      sorted_positions[edge] = position;
      adjacent[2 * edge] = position;
    }
    team_sort(team, sorted_positions, edges);
    for (int edge = team.lane(); edge < edges; edge += team.size()) {
      const int rank = lower_bound_index(sorted_positions, edges, adjacent[2 * edge]);
      adjacent[2 * edge] = rank;
      // The edge belongs to the first cycle that ends after it.
      cycle_by_rank[rank] = lower_bound_index(cycles.offsets + 1, cycles.count, 2 * edge + 1);
    }

    for (int cycle = team.lane(); cycle < cycles.count; cycle += team.size()) {
      degrees[cycle] = 0;
      by_size[cycle] = pack_key(-cycles.a_edges_in(cycle), cycle);
    }
    team_sort(team, by_size, cycles.count);

    for (int edge = team.lane(); edge < edges; edge += team.size()) {
      const int rank = adjacent[2 * edge];
      const int before = cycle_by_rank[(rank == 0 ? edges : rank) - 1];
      const int after = cycle_by_rank[rank + 1 == edges ? 0 : rank + 1];
      const int own = cycle_by_rank[rank];
      adjacent[2 * edge] = before;
      adjacent[2 * edge + 1] = after;
      team.atomic_add(degrees[own], int{before != own} + int{after != own});
    }
    team.sync();
  }
};

}  // namespace Atoll::tsp
