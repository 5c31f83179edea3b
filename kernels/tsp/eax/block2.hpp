// The block2 strategy, which chooses the E-sets of stage 2. An E-set's boundary is the number of contacts
// (cycle_contacts.hpp) between a cycle in it and a cycle outside it. A subtour can form at each, so a tabu
// search looks for an E-set with a small boundary round one large, central cycle.
#pragma once

#include <cstdint>

#include "kernels/common/random.hpp"
#include "kernels/tsp/eax/cycle_contacts.hpp"

namespace Atoll::tsp {

// A team's arrays for a search. They are all zero before it and after it.
struct Block2Scratch {
  static constexpr int kCyclesPerWord = 32;

  // In ints.
  ATOLL_HD static int size(int cycles) { return 2 * cycles + words_for(cycles); }
  ATOLL_HD static int words_for(int cycles) {
    return std::max(std::min(cycles, int{kWarpSize}), divide_up(cycles, kCyclesPerWord));
  }

  ATOLL_HD Block2Scratch(int* memory, int cycles)
      : set_contacts(memory),
        states(memory + cycles),
        touched(reinterpret_cast<unsigned*>(memory + 2 * cycles)),
        words(words_for(cycles)) {}

  int* set_contacts;  // for each cycle, its contacts with the other cycles in the set
  int* states;        // for each cycle; see Block2Search
  // The cycles that have been in the set or in contact with it, so that the search's time does not depend on
  // the others. Cycle c is in word c % words, which spreads neighbours over the lanes.
  unsigned* touched;
  int words;
};

template <class Team>
class Block2Search {
 public:
  // No cycle of more than `max_edges` A-edges joins the set.
  ATOLL_HD Block2Search(const Team& team, const AbCycles& cycles, const CycleContacts& contacts,
                        const Block2Scratch& scratch, int max_edges)
      : team_(team), cycles_(cycles), contacts_(contacts), scratch_(scratch), max_edges_(max_edges) {}

  // Returns the best E-set found, which contains `centre` and lies in `chosen`. Collective.
  ATOLL_HD ESet run(int centre, std::uint32_t random_word, int* chosen) {
    int boundary = initialise(centre, random_word);
    int best_boundary = boundary;
    int last_improvement = 0;
    for (int iteration = 1; iteration <= last_improvement + kMaxStalledIterations; ++iteration) {
      const PackedKey move = best_move(centre, iteration, best_boundary - boundary);
      if (move == kMaxKey) continue;
      toggle(low_half(move), iteration + 1 + scale_below(bits_for(-iteration, random_word), kMaxTabuTenure));
      boundary += high_half(move);
      if (boundary >= best_boundary) continue;
      best_boundary = boundary;
      last_improvement = iteration;
      for_each_touched([&](int cycle) {
        scratch_.states[cycle] = (scratch_.states[cycle] & ~kInBestSet) | (in_set(cycle) ? kInBestSet : 0);
      });
    }
    return finish(chosen);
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
    add_contacts(centre, 1, team_.lane(), team_.size());
    if (team_.is_leader()) touch(centre);
    team_.sync();
    for_each_touched([&](int cycle) {
      const bool joins =
          cycles_.a_edges_in(cycle) < cycles_.a_edges_in(centre) && (bits_for(cycle, random_word) >> 31) != 0;
      scratch_.states[cycle] = joins || cycle == centre ? kInSet | kInBestSet : 0;
    });
    team_.sync();
    // The cycles that this touches are not in the set, so it does not matter whether it meets them.
    for_each_touched([&](int cycle) {
      if (in_set(cycle) && cycle != centre) add_contacts(cycle, 1, 0, 1);
    });
    team_.sync();
    int boundary = 0;
    for_each_touched([&](int cycle) {
      boundary += in_set(cycle) ? contacts_.degrees[cycle] - scratch_.set_contacts[cycle] : 0;
    });
    return team_sum(team_, boundary);
  }

  // Returns (the change in the boundary, the cycle to add or remove), or kMaxKey if no move is allowed. A
  // tabu move is allowed if its change is below `aspiration`.
  ATOLL_HD PackedKey best_move(int centre, int iteration, int aspiration) const {
    PackedKey best = kMaxKey;
    for_each_touched([&](int cycle) {
      const int state = scratch_.states[cycle];
      const int contacts = scratch_.set_contacts[cycle];
      const int change_by_adding = contacts_.degrees[cycle] - 2 * contacts;
      const bool leaves = (state & kInSet) != 0;
      // The centre never leaves, and only a cycle in contact with the set can join it.
      const bool may_move =
          (cycles_.a_edges_in(cycle) <= max_edges_) & (leaves ? cycle != centre : contacts > 0);
      const int change = leaves ? -change_by_adding : change_by_adding;
      const bool is_tabu = (state >> kTabuShift) >= iteration;
      if (may_move && (!is_tabu || change < aspiration)) best = std::min(best, pack_key(change, cycle));
    });
    return team_min(team_, best);
  }

  // Adds a cycle to the set, or removes it.
  ATOLL_HD void toggle(int cycle, int tabu_until) {
    add_contacts(cycle, in_set(cycle) ? -1 : 1, team_.lane(), team_.size());
    team_.sync();
    if (team_.is_leader()) {
      const int flags = (scratch_.states[cycle] ^ kInSet) & (kInSet | kInBestSet);
      scratch_.states[cycle] = flags | (tabu_until << kTabuShift);
    }
    team_.sync();
  }

  // Lists the best set, in an order that depends on the team, and clears the scratch space.
  ATOLL_HD ESet finish(int* chosen) const {
    const auto is_chosen = [&](int cycle) { return (scratch_.states[cycle] & kInBestSet) != 0; };
    int count = 0;
    for_each_touched([&](int cycle) { count += int{is_chosen(cycle)}; });
    const Scan scan = team_.exclusive_scan(count);
    int* next = chosen + scan.before;
    for_each_touched([&](int cycle) {
      if (is_chosen(cycle)) *next++ = cycle;
      scratch_.states[cycle] = 0;
      scratch_.set_contacts[cycle] = 0;
    });
    for (int word = team_.lane(); word < scratch_.words; word += team_.size()) scratch_.touched[word] = 0;
    team_.sync();
    return {chosen, scan.total};
  }

  // Adds `change` to set_contacts for the contacts first, first + stride, ... of a cycle. So the team can
  // share one cycle, or each lane can take its own.
  ATOLL_HD void add_contacts(int cycle, int change, int first, int stride) const {
    const int end = cycles_.offsets[cycle + 1];
    for (int at = cycles_.offsets[cycle] + first; at < end; at += stride) {
      const int other = contacts_.adjacent[at];
      if (other == cycle) continue;
      team_.atomic_add(scratch_.set_contacts[other], change);
      touch(other);
    }
  }

  ATOLL_HD void touch(int cycle) const {
    team_.atomic_or(scratch_.touched[cycle % scratch_.words], 1U << cycle / scratch_.words);
  }

  // Divides the touched cycles among the lanes, the same way every time.
  template <class Visit>
  ATOLL_HD void for_each_touched(Visit visit) const {
    ATOLL_NO_UNROLL
    for (int word = team_.lane(); word < scratch_.words; word += team_.size()) {
      ATOLL_NO_UNROLL
      for (unsigned bits = scratch_.touched[word]; bits != 0; bits &= bits - 1)
        visit(word + lowest_set_bit(bits) * scratch_.words);
    }
  }

  ATOLL_HD bool in_set(int cycle) const { return (scratch_.states[cycle] & kInSet) != 0; }

  Team team_;
  const AbCycles& cycles_;
  const CycleContacts& contacts_;
  Block2Scratch scratch_;
  int max_edges_;
};

}  // namespace Atoll::tsp
