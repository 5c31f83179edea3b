#include "vrp/rich/solve.hpp"

#include <fmt/core.h>

#include "engine/checks.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/rich/deal.hpp"
#include "vrp/rich/first.hpp"
#include "vrp/rich/identity.hpp"
#include "vrp/rich/schedule.hpp"
#include "vrp/rich/search.hpp"

namespace Atoll::vrp::rich {

Audit search_day(const Day& day, Options& options, Session& session,
                 const std::function<void(const Audit&)>& on_new_best) {
  refuse_if(options.vrp.breeding.value_or(0) > 0, "vrp.breeding",
            "the members of this search do not breed; remove it");
  const int threads = session.placement().threads;
  const Timetabler timetabler(day);
  const Prepared prepared(timetabler, options.vrp.objective, options.data_checks(), threads);
  const Routes given = options.vrp.initial.value_or(Routes());
  session.check_data(fingerprint_of(day, given));
  Solution first = first_solution(prepared, timetabler, given, threads);
  resolve_schedule(prepared, first, session.context(), options.stop, options.vrp);

  const auto checked = [&](const Individual& best) {
    Audit result = audit(timetabler, dealt(prepared, solution_from(best.genome, prepared).routes, given));
    if (!result.violations.empty())
      throw RunError("the routes fail their check: " + summarise(result.violations));
    return result;
  };
  const auto publish = [&](const Individual& best) {
    if (!on_new_best) return;
    if (const Audit result = checked(best); result.omissions.empty()) on_new_best(result);
  };
  DaySearch search(prepared, options.vrp, session.stop_for_search(), session.context(), std::move(first));
  return checked(session.run(search, publish));
}

void require_complete(const Audit& audit) {
  if (audit.omissions.empty()) return;
  throw RunError(
      fmt::format("no solution was found: in the best routes, {}; add vehicles, or allow more time",
                  summarise(audit.omissions)));
}

Day day_of(const Instance& instance, const VrpOptions& options) {
  refuse_if(options.objective == Objective::kBalance && !instance.vehicles, "vrp.objective",
            "balance needs the number of vehicles to share the work among; give it");
  if (instance.places.size - 1 > 2 * Day::kMaxStops || instance.vehicles > Day::kMaxVehicles) {
    throw InputError(fmt::format("with these rules there may be {} stops and {} vehicles", Day::kMaxStops,
                                 Day::kMaxVehicles));
  }
  const Legs legs = legs_of(instance, options);
  const auto places = std::make_shared<const geo::Places>(instance.places);
  Day day{.stops = {},
          .vehicles = {},
          .profiles = {{{places, legs.rounding, 1 / legs.speed}, Day::Legs{places, legs.rounding}}},
          .dimensions = 1,
          .must_serve_all = true};
  for (int place = 0; const Stop& stop : instance.stops) {
    day.stops.push_back({.kind = place == kDepot ? Day::Kind::kReload : Day::Kind::kJob,
                         .name = fmt::format("customer {}", place),
                         .place = place,
                         .windows = {{stop.opens, stop.closes}},
                         .work = {.service = stop.service},
                         .delivery = {stop.demand}});
    ++place;
  }
  day.vehicles.assign(instance.vehicles.value_or(instance.places.size - 1),
                      {.start = kDepot,
                       .end = kDepot,
                       .capacity = {instance.capacity},
                       .shift = day.stops[kDepot].windows[0],
                       .costs = {.per_travel_time = legs.speed}});
  return day;
}

}  // namespace Atoll::vrp::rich
