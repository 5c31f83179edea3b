#include "vrp/rich/first.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "engine/checks.hpp"
#include "vrp/rich/audit.hpp"
#include "vrp/rich/exact.hpp"
#include "vrp/rich/trials.hpp"

namespace Atoll::vrp::rich {
namespace {

void check_form(const Day& day, const Routes& given) {
  refuse_if(given.size() > day.vehicles.size(), "vrp.initial",
            fmt::format("there are {} routes, and {} vehicles", given.size(), day.vehicles.size()));
  std::vector<char> is_visited(day.stops.size());
  for (const Route& route : given) {
    for (const int stop : route) {
      if (stop < 0 || stop >= std::ssize(day.stops))
        throw OptionError("vrp.initial", fmt::format("there is no stop {}", stop));
      if (std::exchange(is_visited[stop], 1) != 0 && day.stops[stop].kind != Day::Kind::kReload)
        throw OptionError("vrp.initial", day.stops[stop].name + " is visited twice");
    }
  }
  for (std::size_t stop = 0; stop < day.stops.size(); ++stop) {
    if (day.stops[stop].is_locked && day.stops[stop].kind != Day::Kind::kReload && is_visited[stop] == 0)
      throw InputError(day.stops[stop].name +
                       " is locked, but is on no earlier route; name a plan that has it in vrp.initial");
  }
}

// What is left of a route with only some orders. A reload stays if it still lies between two stops.
Route thinned(const Prepared& prepared, const Route& route, const std::set<int>& orders) {
  Route kept;
  for (const int stop : route) {
    const bool is_delivery = prepared.model().nodes[stop].kind == Kind::kDelivery;
    if (prepared.is_reload(stop) ? !kept.empty() && !prepared.is_reload(kept.back())
                                 : orders.contains(stop - int{is_delivery}))
      kept.push_back(stop);
  }
  if (!kept.empty() && prepared.is_reload(kept.back())) kept.pop_back();
  return kept;
}

// The locked orders, and then each other one that still fits where it was.
Route mended(const Prepared& prepared, const Timetabler& timetabler, int vehicle, Route route) {
  const Day& day = timetabler.day();
  RouteTester admits(prepared);
  std::erase_if(route, [&](int stop) {
    return prepared.is_reload(stop) && !prepared.model().may_serve(prepared.type_of(vehicle), stop);
  });
  std::set<int> all;
  std::set<int> kept;
  for (const int stop : route) {
    const int order = day.stops[stop].kind == Day::Kind::kDelivery ? stop - 1 : stop;
    if (!prepared.is_reload(stop)) all.insert(order);
    if (prepared.model().nodes[stop].is_locked) kept.insert(order);
  }
  if (Route whole = thinned(prepared, route, all); admits(vehicle, whole)) return whole;
  if (const Route locked = thinned(prepared, route, kept); !admits(vehicle, locked)) {
    const std::vector<Violation> broken = timetabler(vehicle, locked).violations;
    throw InputError(fmt::format("with only its locked stops, {} {}; unlock some", day.vehicles[vehicle].name,
                                 broken.empty() ? "has no time to spare" : broken.front().words));
  }
  for (const int order : all) {
    if (kept.insert(order).second && !admits(vehicle, thinned(prepared, route, kept))) kept.erase(order);
  }
  return thinned(prepared, route, kept);
}

// Brief, cold generations on the CPU, for as long as they serve more.
Solution filled(const Prepared& prepared, Solution solution, int threads) {
  constexpr int kMaxGenerations = 12;
  constexpr int kMinRounds = 40;
  constexpr int kOrdersPerRound = 3;
  Placement on_cpu;
  on_cpu.threads = threads;
  TrialRunner runner(prepared, on_cpu);
  Generation generation;
  for (int index = 0; index < kMaxGenerations && !solution.left_out.empty(); ++index) {
    const Cost loss = solution.standing.loss;
    const int orders = static_cast<int>(solution.left_out.size()) / part_sizes(solution).parts;
    Plan plan{{.generation = index},
              0,
              {.rounds = kMinRounds + orders / kOrdersPerRound, .width = 1, .keeps_best = true}};
    Solution next = solution;
    generation.begin(prepared, std::span(&next, 1), plan, threads);
    for (Range left{0, generation.trials()}; left.size() > 0;) left = runner.run_some(generation, left);
    generation.join(threads);
    if (next.standing < solution.standing) solution = std::move(next);
    if (solution.standing.loss == loss) break;
  }
  return solution;
}

}  // namespace

Solution first_solution(const Prepared& prepared, const Timetabler& timetabler, const Routes& given,
                        int threads) {
  check_form(timetabler.day(), given);
  Routes routes(prepared.vehicles());
  for (int vehicle = 0; vehicle < std::ssize(given); ++vehicle) {
    if (!given[vehicle].empty()) routes[vehicle] = mended(prepared, timetabler, vehicle, given[vehicle]);
  }
  if (std::optional<Routes> best = exact_routes(prepared, routes)) return {prepared, std::move(*best)};
  return filled(prepared, {prepared, std::move(routes)}, threads);
}

}  // namespace Atoll::vrp::rich
