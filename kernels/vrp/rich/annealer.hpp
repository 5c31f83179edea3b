// Anneals a region of a day, in rounds of moves side by side as kernels/vrp/annealer.hpp describes. No move
// breaks a limit or raises the loss. The outcome does not depend on the size of the crew.
#pragma once

#include "kernels/vrp/crew.hpp"
#include "kernels/vrp/rich/board.hpp"
#include "kernels/vrp/rich/recreate.hpp"

namespace Atoll::vrp::rich {

// What one team works in.
template <int kBreaks>
struct Scratch {
  State<kBreaks> state;
  Offer* offers;
  std::uint16_t* listed;

  ATOLL_HD Scratch(const Model& model, const Region& region, Carver& carver)
      : state(model, region, carver),
        offers(carver.take<Offer>(kOut + 1)),
        listed(carver.take<std::uint16_t>(kMaxListed)) {}
};

// What a crew shares. The teams' scratches follow it.
template <int kBreaks>
struct Commons {
  Tally* tally;
  Setting setting;
  State<kBreaks> board;
  State<kBreaks> start_of_round;  // a copy only if the teams take turns

  ATOLL_HD Commons(const Model& model, const Region& region, bool takes_turns, Carver& carver)
      : tally(carver.take<Tally>(1)),
        setting(model, region, carver),
        board(model, region, carver),
        start_of_round(takes_turns ? State<kBreaks>(model, region, carver) : board) {}
};

// The bytes that a crew of so many teams needs.
template <int kBreaks>
std::size_t memory_for(const Model& model, const Region& region, int teams, int width) {
  Carver commons;
  Carver scratch;
  static_cast<void>(Commons<kBreaks>(model, region, teams < width, commons));
  static_cast<void>(Scratch<kBreaks>(model, region, scratch));
  return commons.used() + std::size_t{1} * teams * scratch.used();
}

// Calls work(std::integral_constant) with the number of breaks that the code is compiled for. Spare ones
// change nothing.
template <class Work>
auto with_breaks(const Model& model, const Work& work) {
  if (model.breaks == 0) return work(std::integral_constant<int, 0>());
  if (model.breaks == 1) return work(std::integral_constant<int, 1>());
  return work(std::integral_constant<int, kMaxBreaks>());
}

// The mean cost of a leg between stops.
template <class Team, int kBreaks>
ATOLL_HD float mean_leg(const RouteView<kBreaks>& view, float usual_leg) {
  constexpr int kUsualLegs = 4;
  Value sums{};  // of the legs, and of their costs
  for (int stop = Team::lane(); stop < view.stops(); stop += Team::size()) {
    if (view.is_out(stop) || !view.is_stop(view.next(stop))) continue;
    const VehicleType& type = view.vehicle(view.link(stop).route);
    Usage usage = view.usage_of(type, stop, view.next(stop));
    usage.work = usage.bulk = 0;
    sums = {sums.loss + 1, sums.cost + type.tariff.price(usage) - static_cast<Cost>(type.tariff.fixed)};
  }
  sums = Team::reduce(sums, [](Value one, Value other) {
    return Value{one.loss + other.loss, one.cost + other.cost};
  });
  return (static_cast<float>(sums.cost) + kUsualLegs * usual_leg) /
         static_cast<float>(sums.loss + kUsualLegs);
}

template <class Team, int kBreaks>
ATOLL_HD int longest_string(const RouteView<kBreaks>& view, int left_out) {
  int routes = 0;
  for (int route = 0; route < view.routes(); ++route) routes += view.is_idle(route) ? 0 : 1;
  return Ruin<Team, kBreaks>::longest_string(view.stops() - left_out, routes);
}

// Runs a trial of the batch in `memory`.
template <class Crew, int kBreaks>
ATOLL_HD void anneal(const Model& model, const Batch& batch, int index, char* memory) {
  using Team = typename Crew::Team;
  const Trial trial = batch.trials[index];
  const Annealing annealing = trial.annealing;
  const Region& region = batch.regions[trial.region];
  const bool takes_turns = Crew::size() < annealing.width;
  Carver carver(memory);
  const Commons<kBreaks> commons(model, region, takes_turns, carver);
  Scratch<kBreaks> scratch(model, region, carver);
  for (int team = 0; team < Crew::index(); ++team) scratch = Scratch<kBreaks>(model, region, carver);

  const Board<Team, kBreaks> board({model, region, commons.setting, commons.board}, commons.tally);
  const RouteView<kBreaks> start(model, region, commons.setting, commons.start_of_round);
  const RouteView<kBreaks> mine(model, region, commons.setting, scratch.state);
  const auto report = [&] {
    if (Crew::index() == 0)
      board.report(batch.changes[index], batch.successors + std::size_t{1} * index * batch.row_length);
  };
  if (Team::is_leader()) scratch.offers[kOut] = {0, kBarred, 0, 0};
  if (Crew::index() == 0) board.set_up(region, batch.entries + region.first, commons.setting);
  Crew::sync();
  report();

  float temperature = annealing.temperature * mean_leg<Team>(board, region.usual_leg);
  const int longest = longest_string<Team>(board, board.tally().left_out);
  Value reported{};
  int moves_made = -1;
  for (int round = 0; round < annealing.rounds; ++round, temperature *= annealing.cooling) {
    const int left_out = board.tally().left_out;
    if (takes_turns && moves_made != board.tally().moves_made) {
      moves_made = board.tally().moves_made;
      if (Crew::index() == 0) commons.start_of_round.template copy_from<Team>(commons.board);
      Crew::sync();
    }
    const std::uint32_t seed = bits_for(round, trial.seed);
    for (int first = 0; first < annealing.width; first += Crew::size()) {
      const int move = first + Crew::index();
      if (move < annealing.width) {
        Draws draws(bits_for(move, seed));
        const auto allowance = static_cast<Cost>(temperature * draws.exponential());
        scratch.state.template copy_from<Team>(commons.start_of_round);
        const Ruins ruins =
            Ruin<Team, kBreaks>(mine, scratch.listed).apply(longest, left_out, Draws(~seed), draws);
        const bool is_accepted =
            ruins.orders > 0 &&
            Recreate<Team, kBreaks>(mine, scratch.offers).apply(scratch.listed, ruins, allowance, draws);
        is_accepted ? board.propose(move, start, mine) : board.withdraw(move);
      }
      Crew::sync();
      if (move < annealing.width && board.is_unopposed(move)) board.make(move, mine);
      Crew::sync();
    }
    if (annealing.keeps_best && board.tally().change < reported) {
      reported = board.tally().change;
      report();
    }
  }
  if (!annealing.keeps_best) report();
}

}  // namespace Atoll::vrp::rich
