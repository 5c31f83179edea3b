#include "vrp/rich/timetable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "vrp/rich/timing.hpp"
#include "vrp/scales.hpp"

namespace Atoll::vrp::rich {
namespace {

using StopKind = Day::Kind;

void check_stops(const Day& day, const Day::Vehicle& vehicle, const Route& route, Timetable& table) {
  const auto note = [&](Reason reason, std::string words) {
    table.violations.push_back({reason, std::move(words)});
  };
  const auto is_depot = [&](std::size_t at) {
    return at >= route.size() || day.stops[route[at]].kind == StopKind::kReload;
  };
  std::vector<int> aboard;
  double reloads = 0;
  for (std::size_t at = 0; at < route.size(); ++at) {
    const Day::Stop& stop = day.stops[route[at]];
    if (stop.kind == StopKind::kReload) {
      ++reloads;
      if (!std::ranges::binary_search(vehicle.depots, route[at]))
        note(Reason::kLimits, "may not reload at " + stop.name);
      if (at == 0 || is_depot(at + 1)) note(Reason::kLimits, "has a trip without a stop");
    } else if (!std::ranges::includes(vehicle.skills, stop.skills)) {
      note(Reason::kSkills, "may not serve " + stop.name);
    }
    if (stop.kind == StopKind::kPickup) aboard.push_back(route[at]);
    if (stop.kind == StopKind::kDelivery && std::erase(aboard, route[at] - 1) == 0)
      note(Reason::kLimits, "comes to " + stop.name + " without its shipment");
  }
  for (const int pickup : aboard) note(Reason::kLimits, "never delivers " + day.stops[pickup].name);

  const auto check = [&](double used, double limit, const char* what) {
    if (exceeds(used, limit))
      note(Reason::kLimits, fmt::format("has {:.10g} {}, and may have {:.10g}", used, what, limit));
  };
  check(static_cast<double>(route.size()) - reloads, vehicle.max_stops, "stops");
  check(reloads, vehicle.max_reloads, "reloads");
  check(table.steps.back().travel_time, vehicle.max_travel_time, "of travel time");
  check(table.steps.back().distance, vehicle.max_distance, "of distance");
}

// The steps must have no breaks yet.
void add_loads(const Day& day, const Day::Vehicle& vehicle, Timetable& table) {
  const auto is_order = [&](const Step& step) {
    return step.kind == Step::Kind::kStop && day.stops[step.index].kind != StopKind::kReload;
  };
  for (int dimension = 0; dimension < day.dimensions; ++dimension) {
    double shipped = 0;
    double load = 0;
    double peak = 0;
    for (auto step = table.steps.begin(); step != table.steps.end(); ++step) {
      if (is_order(*step)) {
        const Day::Stop& stop = day.stops[step->index];
        const double change = stop.pickup[dimension] - stop.delivery[dimension];
        load += change;
        shipped += stop.kind == StopKind::kJob ? 0 : change;
      } else if (step->kind != Step::Kind::kEnd) {
        load = shipped;
        for (auto later = step + 1; is_order(*later); ++later)
          load += day.stops[later->index].kind == StopKind::kJob ? day.stops[later->index].delivery[dimension]
                                                                 : 0;
      }
      step->load.push_back(load);
      peak = std::max(peak, load);
    }
    if (const double capacity = vehicle.capacity[dimension]; exceeds(peak, capacity))
      table.violations.push_back(
          {Reason::kCapacity, fmt::format("carries {:.10g}, and holds {:.10g}", peak, capacity)});
  }
}

}  // namespace

Ruler::Ruler(const Day::Legs& legs) : factor_(legs.factor) {
  const geo::Places& places = *legs.places;
  legs_.rounding = legs.rounding;
  legs_.metric = {.norm = places.norm,
                  .size = places.size,
                  .points = places.points.data(),
                  .heights = places.heights.empty() ? nullptr : places.heights.data(),
                  .matrix = places.matrix.data(),
                  .radius = places.radius};
}

Timetabler::Timetabler(const Day& day) : day_(day) {
  const auto ruler_for = [](const std::optional<Day::Legs>& legs) {
    return legs ? std::optional(Ruler(*legs)) : std::nullopt;
  };
  for (const Day::Profile& profile : day.profiles)
    rulers_.push_back({Ruler(profile.travel_times), ruler_for(profile.distances), ruler_for(profile.tolls)});
}

void Timetabler::lay_out(const Day::Vehicle& vehicle, const Route& route, Timetable& table) const {
  std::vector<Step>& steps = table.steps;
  steps.push_back({Step::Kind::kStart, 0, vehicle.start});
  for (const int stop : route) steps.push_back({Step::Kind::kStop, stop, day_.stops[stop].place});
  steps.push_back({Step::Kind::kEnd, 0, vehicle.end});

  const Rulers& rulers = rulers_[vehicle.profile];
  double work = 0;
  double toll = 0;
  for (std::size_t at = 1; at < steps.size(); ++at) {
    const Step& last = steps[at - 1];
    Step& step = steps[at];
    const auto leg = [&](const std::optional<Ruler>& ruler) {
      return ruler && last.place && step.place ? (*ruler)(*last.place, *step.place) : 0;
    };
    step.travel_time = last.travel_time + leg(rulers.travel_times) / vehicle.speed;
    step.distance = last.distance + leg(rulers.distances);
    toll += leg(rulers.tolls);
    if (step.kind == Step::Kind::kStop) step.work = work_of(day_.stops[step.index], vehicle.crew);
    if (step.place == last.place) step.work.setup = 0;
    work += step.work.setup + step.work.service;
  }
  const Step& end = steps.back();
  const Day::Costs& costs = vehicle.costs;
  table.workload = end.travel_time + work;
  table.cost = end.travel_time + end.distance + toll == kUnlimited
                   ? kUnlimited
                   : costs.fixed + costs.per_travel_time * end.travel_time +
                         costs.per_distance * end.distance + costs.per_work_time * work +
                         costs.per_toll * toll;
}

Timetable Timetabler::operator()(int vehicle, const Route& route) const {
  const Day::Vehicle& driven = day_.vehicles[vehicle];
  Timetable table;
  lay_out(driven, route, table);
  check_stops(day_, driven, route, table);
  add_loads(day_, driven, table);
  if (table.cost == kUnlimited) {
    table.violations.push_back({Reason::kNoRoad, "needs a road that the matrix lacks"});
  } else if (std::optional<Violation> late = add_times(day_, driven, table.steps)) {
    table.violations.push_back(std::move(*late));
  }
  return table;
}

}  // namespace Atoll::vrp::rich
