// The memory in which one team breeds a pair. It is used again for the team's next pair.
#pragma once

#include "kernels/tsp/eax/block2.hpp"
#include "kernels/tsp/eax/candidate_spans.hpp"
#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

// All that is kept of a child that was tried.
struct ChildScore {
  double score;  // gain over entropy loss; 0 for a child that may not replace A
  Cost gain;
};

struct BreedingWorkspace {
  // For each subteam. Children with more cuts are built in global memory.
  static constexpr int kSharedCuts = 96;

  // Parents that have reached stage 2 are far too alike to have this many AB-cycles.
  ATOLL_HD static int max_cycles(int cities) { return kMaxChildren + cities / 8; }

  ATOLL_HD BreedingWorkspace(Arena& arena, int cities, int subteam_count)
      : subteams(subteam_count),
        scores(arena.allocate_shared<ChildScore>(kMaxChildren)),
        small_children{arena.allocate_shared<int>(subteams * kSharedCuts),
                       arena.allocate_shared<Cut>(subteams * kSharedCuts), subteams * kSharedCuts},
        large_children{arena.allocate<int>(cities), arena.allocate<Cut>(cities), cities},
        spans(arena.allocate<CandidateSpan>(cities)),
        cycles(arena, cities, max_cycles(cities)),
        contacts(arena, cities, max_cycles(cities)),
        e_sets(arena.allocate<int>(kBlock2IntsPerCycle * subteams * max_cycles(cities))) {}

  int subteams;
  ChildScore* scores;  // for each child
  // Each is divided equally among the subteams, or used whole by the team. Undivided, the second holds any
  // child.
  ChildStorage small_children;
  ChildStorage large_children;
  CandidateSpan* spans;  // for each position of A
  AbCycles cycles;
  CycleContacts contacts;  // in stage 2 only
  int* e_sets;             // for each subteam, its E-set and the scratch space of its Block2Search
};

}  // namespace Atoll::tsp
