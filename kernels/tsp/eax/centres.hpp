// Chooses the AB-cycles round which a pair builds its children, one for each child.
#pragma once

#include "kernels/tsp/eax/cycle_contacts.hpp"
#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

// Merging seldom wins back what a short cycle loses, if that is over a third of its mean edge.
ATOLL_HD bool is_promising(const Graph& graph, const AbCycles& cycles, int cycle) {
  constexpr int kMaxCheckedEdges = 16;
  constexpr int kLossesPerEdge = 3;
  const int edges = cycles.a_edges_in(cycle);
  if (edges > kMaxCheckedEdges) return true;
  const int* const cities = cycles.cities + cycles.offsets[cycle];
  Cost removed = 0;
  Cost added = 0;
  ATOLL_NO_UNROLL
  for (int at = 0; at < 2 * edges; at += 2) {
    removed += graph.cost(cities[at], cities[at + 1]);
    added += graph.cost(cities[at + 1], cities[at + 2 == 2 * edges ? 0 : at + 2]);
  }
  return added - removed <= removed / (kLossesPerEdge * edges);
}

// For stage 1: the promising cycles that the plan allows, or an even sample of them. `scratch` has room for
// all cycles. Returns the number of centres. Collective; the team must synchronise before it reads them.
template <class Team>
ATOLL_HD int choose_single_cycles(const Team& team, const Graph& graph, const AbCycles& cycles,
                                  const GenerationPlan& plan, std::uint32_t random_word, int* scratch,
                                  int* centres) {
  const int eligible = team_select(team, cycles.count, scratch, [&](int cycle) {
    return cycles.a_edges_in(cycle) <= plan.max_cycle_edges && is_promising(graph, cycles, cycle);
  });
  const int children = std::min(eligible, plan.children);
  const int shift = scale_below(random_word, eligible);
  for (int index = team.lane(); index < children; index += team.size())
    centres[index] =
        scratch[children == eligible ? index : (std::int64_t{index} * eligible + shift) / children];
  return children;
}

// For stage 2: the longest cycles that the plan allows. Otherwise as above.
template <class Team>
ATOLL_HD int choose_longest_cycles(const Team& team, const AbCycles& cycles, const CycleContacts& contacts,
                                   const GenerationPlan& plan, int* centres) {
  int first = 0;
  while (first < cycles.count && cycles.a_edges_in(contacts.nth_largest(first)) > plan.max_cycle_edges)
    ++first;
  const int children = std::min(cycles.count - first, plan.children);
  for (int index = team.lane(); index < children; index += team.size())
    centres[index] = contacts.nth_largest(first + index);
  return children;
}

}  // namespace Atoll::tsp
