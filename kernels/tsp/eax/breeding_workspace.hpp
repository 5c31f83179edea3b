// The memory in which one team breeds a pair. It is used again for the team's next pair.
#pragma once

#include "kernels/tsp/eax/block2.hpp"
#include "kernels/tsp/eax/merge.hpp"
#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

// All that is kept of a child that was tried.
struct ChildScore {
  double score;  // gain over entropy loss; 0 for a child that may not replace A
  Cost gain;
};

struct BreedingWorkspace {
  // Parents that have reached stage 2 are far too alike to have this many AB-cycles.
  ATOLL_HD static int max_cycles(int cities) { return kMaxChildren + cities / 8; }

  // `subteam_count` is a GPU team's warps, and 1 on the CPU. Shared memory goes to the members in the order
  // of their declaration, while it lasts.
  ATOLL_HD BreedingWorkspace(Arena& arena, int cities, int subteam_count)
      : subteams(subteam_count),
        cycles(arena, cities, max_cycles(cities)),
        edge_stacks(arena.allocate_shared<CandidateEdge>(subteams * kEdgesPerSubteam)),
        small_children(allocate_shared_cuts(arena, subteams * std::min(cities, int{kMaxSharedCuts}))),
        large_children{arena.allocate<int>(cities), arena.allocate<Cut>(cities), cities},
        words_per_subteam(divide_up(cities, kPositionsPerWord)),
        subtour_bits(arena.allocate_shared<unsigned>(subteams * words_per_subteam)),
        scores(arena.allocate_shared<ChildScore>(kMaxChildren)),
        spans(arena.allocate<CandidateSpan>(cities)),
        contacts(arena, cities, max_cycles(cities)),
        e_sets(arena.allocate<int>(kBlock2IntsPerCycle * subteams * max_cycles(cities))) {}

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
  AbCycles cycles;             // tracing borrows the shared memory of the members below
  CandidateEdge* edge_stacks;  // see merge_storage
  // Each is divided equally among the subteams, or used whole by the team. The first is in shared memory.
  // Undivided, the second holds any child.
  ChildStorage small_children;
  ChildStorage large_children;
  int words_per_subteam;
  unsigned* subtour_bits;  // see merge_storage
  ChildScore* scores;      // for each child
  CandidateSpan* spans;    // for each position of A
  CycleContacts contacts;  // in stage 2 only
  int* e_sets;             // for each subteam, its E-set and the scratch space of its Block2Search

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
