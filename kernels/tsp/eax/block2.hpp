// The second stage's choice of cycles. Along A, each edge that B lacks touches the next such edge. Where one
// of two touching edges is exchanged and the other is not, a subtour may form; so a tabu search grows a set
// round one large cycle until few such places are left.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/tsp/eax/child.hpp"

namespace Atoll::tsp {

// Which cycles touch which, for one pair of parents.
struct Contacts {
  ATOLL_HD Contacts(Arena& arena, int cities, int most_cycles)
      : owners(arena.take<int>(cities)),
        degrees(arena.take<int>(most_cycles)),
        by_size(arena.take<std::int64_t>(most_cycles)) {}

  int* owners;             // of the traced edges, in A's order
  int* degrees;            // each cycle's contacts with others
  std::int64_t* by_size;   // the cycles, largest first, in the second half of each pair
  int* touched = nullptr;  // for each index of Cycles::cities, the cycle that its edge touches on one side

  template <class Team>
  ATOLL_HD void find(const Team& team, const Graph& graph, const Layout& a, const Cycles& cycles) {
    touched = cycles.path;
    int* const positions = cycles.open;
    const int edges = cycles.starts[cycles.count] / 2;
    for (int edge = team.lane(); edge < edges; edge += team.size()) {
      touched[2 * edge] = positions[edge] =
          locate(graph, a, cycles.cities[2 * edge], cycles.cities[2 * edge + 1]) / 2;
    }
    team_sort(team, positions, edges);
    for (int edge = team.lane(); edge < edges; edge += team.size()) {
      touched[2 * edge] = first_not_below(positions, edges, touched[2 * edge]);
      owners[touched[2 * edge]] = first_not_below(cycles.starts + 1, cycles.count, 2 * edge + 1);
    }
    for (int cycle = team.lane(); cycle < cycles.count; cycle += team.size()) {
      degrees[cycle] = 0;
      by_size[cycle] = pack(-cycles.edges_in(cycle), cycle);
    }
    team_sort(team, by_size, cycles.count);
    for (int edge = team.lane(); edge < edges; edge += team.size()) {
      const int rank = touched[2 * edge];
      const int before = touched[2 * edge] = owners[(rank == 0 ? edges : rank) - 1];
      const int after = touched[2 * edge + 1] = owners[rank + 1 == edges ? 0 : rank + 1];
      team.add(degrees[owners[rank]], int{before != owners[rank]} + int{after != owners[rank]});
    }
    team.sync();
  }
};

template <class Team>
class BlockSearch {
 public:
  // `memory` holds two numbers for each cycle, and afterwards the set.
  ATOLL_HD BlockSearch(const Team& team, const Cycles& cycles, const Contacts& contacts, int* memory)
      : team_(team), cycles_(cycles), contacts_(contacts), links_(memory), states_(memory + cycles.count) {}

  ATOLL_HD CycleSet grow(int centre, Random random) {
    int border = begin(centre, random.bits());
    int least_border = border;
    for (int turn = 1, last_success = 0; turn <= last_success + kPatience; ++turn) {
      const std::int64_t move = best_move(centre, turn, least_border - border);
      if (move == kNoMove) continue;
      toggle(second_of(move), turn + 1 + random.below(kLongestTabu));
      border += first_of(move);
      if (border >= least_border) continue;
      least_border = border;
      last_success = turn;
      for_each_cycle(
          [&](int cycle) { states_[cycle] = (states_[cycle] & ~kInBest) | (inside(cycle) ? kInBest : 0); });
    }
    return {links_, team_select(team_, cycles_.count, links_,
                                [&](int cycle) { return (states_[cycle] & kInBest) != 0; })};
  }

 private:
  static constexpr int kPatience = 20;
  static constexpr int kLongestTabu = 10;
  static constexpr std::int64_t kNoMove = std::numeric_limits<std::int64_t>::max();
  // A cycle's state is these two bits, under the last turn on which it is tabu.
  static constexpr int kInside = 1;
  static constexpr int kInBest = 2;
  static constexpr int kTurnShift = 2;

  // Starts from the centre and half of the smaller cycles that touch it. Returns the contacts across the
  // border.
  ATOLL_HD int begin(int centre, std::uint32_t word) {
    team_.sync();
    for_each_cycle([&](int cycle) { links_[cycle] = 0; });
    team_.sync();
    spread(centre, 1, team_.lane(), team_.size());
    team_.sync();
    for_each_cycle([&](int cycle) {
      const bool joins = links_[cycle] > 0 && cycles_.edges_in(cycle) < cycles_.edges_in(centre) &&
                         bits_for(cycle, word) >> 31 != 0;
      states_[cycle] = joins || cycle == centre ? kInside | kInBest : 0;
    });
    team_.sync();
    for_each_cycle([&](int cycle) {
      if (inside(cycle) && cycle != centre) spread(cycle, 1, 0, 1);
    });
    team_.sync();
    int border = 0;
    for_each_cycle(
        [&](int cycle) { border += inside(cycle) ? contacts_.degrees[cycle] - links_[cycle] : 0; });
    return team_sum(team_, border);
  }

  // The change in the border, and the cycle to add or remove. A tabu move must change it by less than
  // `record`.
  ATOLL_HD std::int64_t best_move(int centre, int turn, int record) const {
    std::int64_t best = kNoMove;
    for_each_cycle([&](int cycle) {
      if (inside(cycle) ? cycle == centre : links_[cycle] == 0) return;
      const int change = (contacts_.degrees[cycle] - 2 * links_[cycle]) * (inside(cycle) ? -1 : 1);
      if (states_[cycle] >> kTurnShift < turn || change < record) best = std::min(best, pack(change, cycle));
    });
    return team_min(team_, best);
  }

  ATOLL_HD void toggle(int cycle, int tabu_until) {
    spread(cycle, inside(cycle) ? -1 : 1, team_.lane(), team_.size());
    team_.sync();
    if (team_.leads())
      states_[cycle] = ((states_[cycle] ^ kInside) & (kInside | kInBest)) | tabu_until << kTurnShift;
    team_.sync();
  }

  ATOLL_HD void spread(int cycle, int change, int first, int step) {
    for (int at = cycles_.starts[cycle] + first; at < cycles_.starts[cycle + 1]; at += step) {
      if (contacts_.touched[at] != cycle) team_.add(links_[contacts_.touched[at]], change);
    }
  }

  template <class Visit>
  ATOLL_HD void for_each_cycle(Visit visit) const {
    for (int cycle = team_.lane(); cycle < cycles_.count; cycle += team_.size()) visit(cycle);
  }

  ATOLL_HD bool inside(int cycle) const { return (states_[cycle] & kInside) != 0; }

  Team team_;
  const Cycles& cycles_;
  const Contacts& contacts_;
  int* links_;  // each cycle's contacts with the set
  int* states_;
};

}  // namespace Atoll::tsp
