// The block2 strategy, which chooses the E-sets of stage 2. An E-set's boundary is the number of contacts
// (cycle_contacts.hpp) between a cycle in it and a cycle outside it. A subtour can form at each, so a tabu
// search looks for an E-set with a small boundary round one large, central cycle.
#pragma once

#include <cstdint>

#include "kernels/tsp/eax/cycle_contacts.hpp"

namespace Atoll::tsp {

inline constexpr int kBlock2IntsPerCycle = 2;

template <class Team>
class Block2Search {
 public:
  // `scratch` is the team's, and has kBlock2IntsPerCycle ints for each cycle.
  ATOLL_HD Block2Search(const Team& team, const AbCycles& cycles, const CycleContacts& contacts, int* scratch)
      : team_(team),
        cycles_(cycles),
        contacts_(contacts),
        set_contacts_(scratch),
        states_(scratch + cycles.count) {}

  // Returns the best E-set found, which contains `centre` and lies in the scratch space. Collective.
  ATOLL_HD ESet run(int centre, Random random) {
    int boundary = initialise(centre, random.bits());
    int best_boundary = boundary;
    int last_improvement = 0;
    for (int iteration = 1; iteration <= last_improvement + kMaxStalledIterations; ++iteration) {
      const PackedKey move = best_move(centre, iteration, best_boundary - boundary);
      if (move == kMaxKey) continue;
      toggle(low_half(move), iteration + 1 + random.below(kMaxTabuTenure));
      boundary += high_half(move);
      if (boundary >= best_boundary) continue;
      best_boundary = boundary;
      last_improvement = iteration;
      for_each_cycle([&](int cycle) {
        states_[cycle] = (states_[cycle] & ~kInBestSet) | (in_set(cycle) ? kInBestSet : 0);
      });
    }
    int* const chosen = set_contacts_;  // which are no longer needed
    const auto in_best_set = [&](int cycle) { return (states_[cycle] & kInBestSet) != 0; };
    return {chosen, team_select(team_, cycles_.count, chosen, in_best_set)};
  }

 private:
  // Both as in the published method.
  static constexpr int kMaxStalledIterations = 20;
  static constexpr int kMaxTabuTenure = 10;

  // A cycle's state is these two flags and, above them, the last iteration in which it is tabu.
  static constexpr int kInSet = 1;
  static constexpr int kInBestSet = 2;
  static constexpr int kTabuShift = 2;

  // Starts from the centre and a random half of the smaller cycles in contact with it. Returns the boundary.
  ATOLL_HD int initialise(int centre, std::uint32_t random_word) {
    team_.sync();
    for_each_cycle([&](int cycle) { set_contacts_[cycle] = 0; });
    team_.sync();
    add_contacts(centre, 1, team_.lane(), team_.size());
    team_.sync();
    for_each_cycle([&](int cycle) {
      const bool eligible =
          set_contacts_[cycle] > 0 && cycles_.a_edges_in(cycle) < cycles_.a_edges_in(centre);
      const bool joins = eligible && (bits_for(cycle, random_word) >> 31) != 0;
      states_[cycle] = joins || cycle == centre ? kInSet | kInBestSet : 0;
    });
    team_.sync();
    for_each_cycle([&](int cycle) {
      if (in_set(cycle) && cycle != centre) add_contacts(cycle, 1, 0, 1);
    });
    team_.sync();
    int boundary = 0;
    for_each_cycle(
        [&](int cycle) { boundary += in_set(cycle) ? contacts_.degrees[cycle] - set_contacts_[cycle] : 0; });
    return team_sum(team_, boundary);
  }

  // Returns (the change in the boundary, the cycle to add or remove), or kMaxKey if no move is allowed. A
  // tabu move is allowed if its change is below `aspiration`.
  ATOLL_HD PackedKey best_move(int centre, int iteration, int aspiration) const {
    PackedKey best = kMaxKey;
    for_each_cycle([&](int cycle) {
      // The centre never leaves, and only a cycle in contact with the set can join it.
      if (in_set(cycle) ? cycle == centre : set_contacts_[cycle] == 0) return;
      const int change_by_adding = contacts_.degrees[cycle] - 2 * set_contacts_[cycle];
      const int change = change_by_adding * (in_set(cycle) ? -1 : 1);
      const bool is_tabu = (states_[cycle] >> kTabuShift) >= iteration;
      if (!is_tabu || change < aspiration) best = std::min(best, pack_key(change, cycle));
    });
    return team_min(team_, best);
  }

  // Adds a cycle to the set, or removes it.
  ATOLL_HD void toggle(int cycle, int tabu_until) {
    add_contacts(cycle, in_set(cycle) ? -1 : 1, team_.lane(), team_.size());
    team_.sync();
    if (team_.is_leader()) {
      const int flags = (states_[cycle] ^ kInSet) & (kInSet | kInBestSet);
      states_[cycle] = flags | (tabu_until << kTabuShift);
    }
    team_.sync();
  }

  // Adds `change` to set_contacts_ for the contacts first, first + stride, ... of a cycle. So the team can
  // share one cycle, or each lane can take its own.
  ATOLL_HD void add_contacts(int cycle, int change, int first, int stride) {
    for (int at = cycles_.offsets[cycle] + first; at < cycles_.offsets[cycle + 1]; at += stride) {
      const int other = contacts_.adjacent[at];
      if (other != cycle) team_.atomic_add(set_contacts_[other], change);
    }
  }

  // Divides the cycles among the lanes, the same way every time.
  template <class Visit>
  ATOLL_HD void for_each_cycle(Visit visit) const {
    for (int cycle = team_.lane(); cycle < cycles_.count; cycle += team_.size()) visit(cycle);
  }

  ATOLL_HD bool in_set(int cycle) const { return (states_[cycle] & kInSet) != 0; }

  Team team_;
  const AbCycles& cycles_;
  const CycleContacts& contacts_;
  int* set_contacts_;  // for each cycle, its contacts with the other cycles in the set
  int* states_;
};

}  // namespace Atoll::tsp
