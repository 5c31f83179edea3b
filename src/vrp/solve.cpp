#include "vrp/solve.hpp"

#include <fmt/core.h>

#include "support/hash.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/savings.hpp"
#include "vrp/schedule.hpp"
#include "vrp/search.hpp"

namespace Atoll::vrp {
namespace {

// A user's route may be on time by less than the search's step, and is then split.
Routes admitted(const Routes& routes, const Prepared& prepared) {
  Routes kept;
  for (const Route& route : routes) {
    if (prepared.admits(route)) {
      kept.push_back(route);
    } else {
      for (const int customer : route) kept.push_back({customer});
    }
  }
  return kept;
}

}  // namespace

void check_options(const Options& options) {
  check_common_options(options);
  check_bounds("vrp.members", options.members, kMembersBounds);
  check_bounds("vrp.trials", options.trials, kTrialsBounds);
  check_bounds("vrp.iterations", options.iterations, kIterationsBounds);
  check_bounds("vrp.temperature", options.temperature, kTemperatureBounds);
  check_bounds("vrp.cooling", options.cooling, kCoolingBounds);
  refuse_if(options.ga.population.has_value(), "ga.population",
            "routing has a search of its own; set vrp.members");
  refuse_if(options.ga.crossover.has_value(), "ga.crossover",
            "routing has a crossover of its own; remove it");
  refuse_if(options.islands.count.value_or(1) > 1, "islands.count", "routing has one population; remove it");
}

Routes solve(const Instance& instance, Options& options, Session& session,
             const std::function<void(const Routes&)>& on_new_best) {
  const Prepared prepared(instance, options);
  const Legs& legs = prepared.legs();
  const Routes given = options.initial.value_or(Routes());
  if (options.initial) {
    const std::vector<std::string> broken = violations(instance, legs, given);
    refuse_if(!broken.empty(), "vrp.initial", summarise(broken));
  }
  Solution first(
      options.initial ? admitted(given, prepared) : savings_routes(prepared, session.placement().threads),
      legs);
  prepared.check_resolution(first.routes, options.data_checks());
  session.check_data(Hash().add(prepared.fingerprint()).add(to_bytes(given)).value());
  resolve_schedule(prepared, first, session.context(), options);

  // By the user's own figures, which the search's only approximate.
  const auto standing = [&](const Routes& routes) {
    return std::tuple(!violations(instance, legs, routes).empty(),
                      options.objective == Objective::kVehicles ? routes.size() : 0, cost_of(legs, routes));
  };
  const auto routes_of = [&](const Individual& best) {
    Routes routes = routes_from(best.genome);
    if (!options.initial) return routes;
    Routes initial = Solution(given, legs).routes;
    return standing(initial) < standing(routes) ? initial : routes;
  };
  const auto publish = [&](const Individual& best) {
    if (const Routes routes = routes_of(best); on_new_best && violations(instance, legs, routes).empty())
      on_new_best(routes);
  };

  MemeticSearch search(prepared, options, session.context(), std::move(first));
  Routes routes = routes_of(session.run(search, publish));
  if (const std::vector<std::string> broken = violations(instance, legs, routes); !broken.empty())
    throw RunError(
        fmt::format("no solution was found: in the best routes, {}; add vehicles, or allow more time",
                    summarise(broken)));
  return routes;
}

}  // namespace Atoll::vrp
