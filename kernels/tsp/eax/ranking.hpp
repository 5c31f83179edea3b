// Ranks the children of a pair, so that the best few can be adopted together. That needs E-sets which share
// no AB-cycle. So each improving child claims its cycles, the better claim holds, and only a child that holds
// all its claims is ranked.
#pragma once

#include "kernels/common/packed_key.hpp"
#include "kernels/common/team_algorithms.hpp"
#include "kernels/tsp/eax/ab_cycles.hpp"

namespace Atoll::tsp {

// All that is kept of a child that was tried.
struct ChildScore {
  Cost gain;        // 0 for a child that may not replace A
  PackedKey key;    // lowest for the best child; its low half is the child's number
  int open_claims;  // the cycles of its E-set that it is not known to hold
};

// The arrays are the team's.
class ChildRanking {
 public:
  ATOLL_HD ChildRanking(Arena& arena, int max_cycles)
      : scores_(arena.allocate_shared<ChildScore>(max_cycles)),
        claims_(arena.allocate<PackedKey>(max_cycles)),
        ranked_(arena.allocate_shared<PackedKey>(max_cycles)) {}

  // Collective; the team must synchronise before it records a child.
  template <class Team>
  ATOLL_HD void clear(const Team& team, int cycles, int children) const {
    for (int cycle = team.lane(); cycle < cycles; cycle += team.size()) claims_[cycle] = kMaxKey;
    for (int child = team.lane(); child < children; child += team.size()) scores_[child].gain = 0;
  }

  // A higher score is better. Collective over the subteam; other subteams may record other children.
  template <class Subteam>
  ATOLL_HD void record(const Subteam& subteam, int child, ESet e_set, Cost gain, float score) const {
    const PackedKey key = pack_key(ordered_bits(-score), child);
    ATOLL_NO_UNROLL
    for (int at = subteam.lane(); at < e_set.count; at += subteam.size())
      subteam.atomic_min(claims_[e_set.cycles[at]], key);
    if (subteam.is_leader()) scores_[child] = {gain, key, e_set.count};
  }

  // Returns how many children are ranked. The best of all is one of them. `scratch` has room for all
  // children. Collective.
  template <class Team>
  ATOLL_HD int rank(const Team& team, int cycles, int children, int* scratch) const {
    for (int cycle = team.lane(); cycle < cycles; cycle += team.size()) {
      if (claims_[cycle] != kMaxKey) team.atomic_add(scores_[low_half(claims_[cycle])].open_claims, -1);
    }
    const int count = team_select(team, children, scratch, [&](int child) {
      return scores_[child].gain > 0 && scores_[child].open_claims == 0;
    });
    for (int at = team.lane(); at < count; at += team.size()) ranked_[at] = scores_[scratch[at]].key;
    team_sort(team, ranked_, count);
    return count;
  }

  ATOLL_HD Cost gain_of_best() const { return scores_[low_half(ranked_[0])].gain; }

  // The union of the best children's E-sets, in `chosen`. Collective.
  template <class Team>
  ATOLL_HD ESet e_set_of_best(const Team& team, int cycles, int count, int* chosen) const {
    const PackedKey worst = ranked_[count - 1];
    const auto is_chosen = [&](int cycle) {
      return claims_[cycle] <= worst && scores_[low_half(claims_[cycle])].open_claims == 0;
    };
    return {chosen, team_select(team, cycles, chosen, is_chosen)};
  }

 private:
  ChildScore* scores_;  // for each child
  PackedKey* claims_;   // for each cycle, the best key that claims it
  PackedKey* ranked_;   // keys, the best first
};

}  // namespace Atoll::tsp
