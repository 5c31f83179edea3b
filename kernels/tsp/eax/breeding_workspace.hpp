// The memory in which one team breeds a pair. It is used again for the team's next pair.
#pragma once

#include "kernels/tsp/eax/block2.hpp"
#include "kernels/tsp/eax/edits.hpp"
#include "kernels/tsp/eax/merge.hpp"
#include "kernels/tsp/eax/ranking.hpp"
#include "kernels/tsp/eax/tracing.hpp"

namespace Atoll::tsp {

struct BreedingWorkspace {
  // `subteam_count` is a GPU team's warps, and 1 on the CPU. Shared memory goes to the members in the order
  // of their declaration, while it lasts.
  ATOLL_HD BreedingWorkspace(Arena& arena, int cities, int subteam_count)
      : subteams(subteam_count),
        max_cycles(AbCycles::capacity(cities)),
        words_per_subteam(divide_up(cities, kPositionsPerWord)),
        cycles(arena, cities),
        tracing(arena, cities),
        edge_stacks(arena.allocate_shared<CandidateEdge>(subteams * kEdgesPerSubteam)),
        small_children(allocate_shared_cuts(arena, subteams * std::min(cities, int{kMaxSharedCuts}))),
        large_children{arena.allocate<int>(subteams * max_cuts(cities)),
                       arena.allocate<Cut>(subteams * max_cuts(cities)), subteams * max_cuts(cities)},
        subtour_bits(arena.allocate_shared<unsigned>(subteams * words_per_subteam)),
        centres(arena.allocate_shared<int>(max_cycles)),
        e_sets(arena.allocate_shared<int>(subteams * max_cycles)),
        ranking(arena, max_cycles),
        contacts(arena, cities, max_cycles),
        searches(arena.allocate<int>(subteams * Block2Scratch::size(max_cycles))) {
    Arena largest_walk = tracing.rest;
    TracingWorkspace::allocate_walk(largest_walk, cities);
    arena.cover(largest_walk);
  }

  // One of `parts` equal parts of the shared memory for children, or else room for any child in global
  // memory.
  ATOLL_HD ChildStorage child_storage(int part, int parts, bool shared) const {
    return (shared ? small_children : large_children).part(part, shared ? parts : subteams);
  }

  // A subteam's scratch space for merging. The whole team passes 0, and its stack then spans all the stacks.
  ATOLL_HD MergeStorage merge_storage(int subteam) const {
    return {edge_stacks + subteam * kEdgesPerSubteam, subtour_bits + subteam * words_per_subteam};
  }

  // Must come between tracing and merging. Collective; the team must synchronise before it merges.
  template <class Team>
  ATOLL_HD void clear_subtour_bits(const Team& team) const {
    for (int word = team.lane(); word < subteams * words_per_subteam; word += team.size())
      subtour_bits[word] = 0;
  }

  int subteams;
  int max_cycles;
  int words_per_subteam;
  AbCycles cycles;              // without any
  TracingWorkspace tracing;     // overlaps the members below
  CandidateEdge* edge_stacks;   // see merge_storage
  ChildStorage small_children;  // see child_storage
  ChildStorage large_children;
  unsigned* subtour_bits;  // see merge_storage
  int* centres;            // for each child
  int* e_sets;             // for each subteam
  ChildRanking ranking;
  CycleContacts contacts;  // these two are for stage 2
  int* searches;           // a Block2Scratch for each subteam

 private:
  static constexpr int kEdgesPerSubteam = kWarpSize * MergeStorage::kEdgesPerLane;
  // For each subteam. Few children have more.
  static constexpr int kMaxSharedCuts = 256;

  // As many of the cuts wanted as fit in shared memory.
  ATOLL_HD static ChildStorage allocate_shared_cuts(Arena& arena, int wanted) {
    const auto room = static_cast<int>(arena.shared_room() / (sizeof(int) + sizeof(Cut)));
    const int capacity = std::min(wanted, room - room % 4);  // in fours, so that the arena adds no padding
    return {arena.allocate_shared<int>(capacity), arena.allocate_shared<Cut>(capacity), capacity};
  }
};

}  // namespace Atoll::tsp
