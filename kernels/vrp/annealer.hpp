// Anneals a region by ruin and recreate, in rounds. Most moves are rejected, so a round tries several side by
// side from the same state, and makes each accepted one that changes other routes than all before it. A crew
// of teams shares a round's moves, and the outcome does not depend on its size.
#pragma once

#include "kernels/vrp/board.hpp"
#include "kernels/vrp/crew.hpp"
#include "kernels/vrp/recreate.hpp"

namespace Atoll::vrp {

// What one team works in.
template <class Link, bool kTimed>
struct MoveScratch {
  RouteState<Link, kTimed> state;
  int surcharges[kNoRoute + 1];
  Link removed[kMaxRemoved];
};

// The crew's size must divide a trial's width.
template <class Crew, class Link, bool kTimed>
class Annealer {
 public:
  using Team = typename Crew::Team;
  using State = RouteState<Link, kTimed>;

  // The scratch is the calling team's. `start_of_round` is the crew's, and may be the board's state if the
  // crew has a team for every move of a round.
  ATOLL_HD Annealer(const Region& region, const LegTable* tables, bool is_directed,
                    Board<Team, Link, kTimed>& board, State& start_of_round,
                    MoveScratch<Link, kTimed>& scratch)
      : region_(region),
        board_(board),
        start_of_round_(start_of_round),
        scratch_(scratch),
        ruin_(region, is_directed, {region, tables, is_directed, board.needs, scratch.state},
              scratch.removed),
        recreate_(region, {region, tables, is_directed, board.needs, scratch.state}, scratch.surcharges),
        positions_(region.positions()) {
    if (Crew::index() == 0) board.set_up(region, tables, is_directed);
    Crew::sync();
    begin_round();
  }

  ATOLL_HD void run(const Trial& trial, Outcome& outcome) {
    if (Crew::index() == 0) board_.report(outcome);
    if (region_.movable == 0) return;
    const Annealing annealing = trial.annealing;
    const std::uint32_t seed = trial.seed;
    const float leg = mean_leg();
    OverloadPrice overload(leg, mean_demand(), annealing.width, Draws(~seed));
    float temperature = annealing.temperature * leg;
    Cost reported = 0;
    int moves_made = 0;
    for (int round = 0; round < annealing.rounds; ++round) {
      play_round(annealing.width, bits_for(round, seed), temperature, overload);
      const Change total = board_.total;
      temperature *= annealing.cooling;
      overload.end_round(total.overload > 0, round, annealing.rounds);
      if (board_.moves_made == moves_made) continue;
      moves_made = board_.moves_made;
      begin_round();
      const bool is_wanted = annealing.keeps_best ? total.cost < reported
                                                  : static_cast<float>(total.cost) <= kMaxRise * temperature;
      if (total.overload > 0 || !is_wanted) continue;
      reported = total.cost;
      if (Crew::index() == 0) board_.report(outcome);
    }
  }

 private:
  // Of a trial's cost, in temperatures. Heat seldom explains more, but the end of an overload may.
  static constexpr float kMaxRise = 32;

  ATOLL_HD void begin_round() {
    if (&start_of_round_ == &board_.state) return;
    if (Crew::index() == 0) copy_state<Team>(board_.state, start_of_round_);
    Crew::sync();
  }

  ATOLL_HD void play_round(int width, std::uint32_t seed, float temperature, const OverloadPrice& overload) {
    // The same for all, so that they take about as long.
    const int strings = ruin_.draw_strings(Draws(~seed));
    for (int move = Crew::index(); move < width; move += Crew::size()) {
      const bool is_accepted = try_move(strings, Draws(bits_for(move, seed)), temperature, overload);
      board_.propose(move, start_of_round_, is_accepted ? &scratch_.state : nullptr, positions_);
      Crew::sync();
      if (board_.is_unopposed(move)) board_.make(move, scratch_.state, region_);
      Crew::sync();
    }
  }

  // In the scratch. What the move may cost is drawn first, so that most end early.
  ATOLL_HD bool try_move(int strings, Draws draws, float temperature, const OverloadPrice& overload) {
    constexpr float kMaxBudget = 1 << 29;
    copy_state<Team>(start_of_round_, scratch_.state);
    const int removed = ruin_.apply(strings, draws);
    const Change change = ruin_.take_change();
    if (removed == 0) return false;
    const float budget = temperature * draws.exponential() - static_cast<float>(change.cost) -
                         overload.price() * static_cast<float>(change.overload);
    const int leaders_budget =
        Team::broadcast(static_cast<int>(std::min(std::max(budget, -kMaxBudget), kMaxBudget)));
    return recreate_.apply(scratch_.removed, removed, leaders_budget, overload, draws);
  }

  ATOLL_HD static float sum_of(Cost value) {
    return static_cast<float>(Team::reduce(value, [](Cost one, Cost other) { return one + other; }));
  }

  // Between customers. A small share of all legs is the least, since customers may share places.
  ATOLL_HD float mean_leg() const {
    constexpr int kLegsPerLeastLeg = 50;
    const State& state = board_.state;
    int all = 0;
    int inner = 0;
    int inner_legs = 0;
    for (int node = Team::lane(); node < positions_; node += Team::size()) {
      if (region_.is_locked[node]) continue;
      all += state.leg[node];
      if (node >= region_.customers || state.next[node] >= region_.customers) continue;
      inner += state.leg[node];
      ++inner_legs;
    }
    return std::max(sum_of(inner) / std::max(sum_of(inner_legs), 1.0F),
                    (sum_of(all) + 1) / static_cast<float>(kLegsPerLeastLeg * positions_));
  }

  // It is never 0.
  ATOLL_HD float mean_demand() const {
    Cost demand = 0;
    for (int customer = Team::lane(); customer < region_.movable; customer += Team::size())
      demand += board_.needs[customer].demand;
    return (sum_of(demand) + 1) / static_cast<float>(region_.movable);
  }

  const Region& region_;
  Board<Team, Link, kTimed>& board_;
  State& start_of_round_;
  MoveScratch<Link, kTimed>& scratch_;
  // Each has an editor of its own. A reference from one member to another would keep them all out of a GPU's
  // registers, and halve its speed.
  Ruin<Team, Link, kTimed> ruin_;
  Recreate<Team, Link, kTimed> recreate_;
  int positions_;
};

}  // namespace Atoll::vrp
