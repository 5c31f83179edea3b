// The steps of a generation that concern the whole population. The host takes them for a single run, and a
// team for a run of a batch.
#pragma once

#include "kernels/tsp/eax/plan.hpp"
#include "kernels/tsp/eax/stage.hpp"

namespace Atoll::tsp {

ATOLL_HD GenerationPlan plan_generation(const RandomKey& random_key, const Stage& stage, int cities,
                                        int children, double adoption) {
  // The children of stage 2 are large, and only the few longest cycles make good centres.
  constexpr int kMinBlock2Children = 30;
  constexpr int kCitiesPerBlock2Child = 1000;
  const bool block2 = stage.uses_block2();
  const int most = block2 ? std::max(int{kMinBlock2Children}, cities / kCitiesPerBlock2Child) : children;
  return {random_key, block2, std::min(children, most), stage.max_cycle_edges(), adoption};
}

// Puts the individuals in a random ring, and makes each one's successor its parent B. `ring` is scratch space
// for `size` numbers. Collective.
template <class Team>
ATOLL_HD void pair_in_ring(const Team& team, const RandomKey& random_key, int size, const Cost* lengths,
                           int* ring, Pairing* pairings) {
  if (team.is_leader()) Random(random_key, 0, Purpose::kPairing).permutation(ring, size);
  team.sync();
  for (int i = team.lane(); i < size; i += team.size()) {
    const int parent_a = ring[i];
    const int parent_b = ring[i + 1 == size ? 0 : i + 1];
    pairings[parent_a] = {parent_b, lengths[parent_a] - lengths[parent_b]};
  }
  team.sync();
}

}  // namespace Atoll::tsp
