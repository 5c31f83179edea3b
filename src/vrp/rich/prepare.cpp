#include "vrp/rich/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cluster/blocks.hpp"
#include "engine/checks.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/rich/audit.hpp"
#include "vrp/rich/identity.hpp"
#include "vrp/rich/leg_tables.hpp"
#include "vrp/scales.hpp"

namespace Atoll::vrp::rich {
namespace {

constexpr std::size_t kMaxPlaces = 2 * Day::kMaxStops;
// Of the table that says which type of vehicle may serve which stop.
constexpr std::size_t kMaxStopsTimesTypes = std::size_t{1} << 27;
constexpr double kDearestStopsPerVehicle = 8;

std::vector<int> places_in(const Day& day) {
  std::vector<int> places;
  for (const Day::Stop& stop : day.stops) places.push_back(stop.place);
  for (const Day::Vehicle& vehicle : day.vehicles) {
    for (const std::optional<int>& place : {vehicle.start, vehicle.end}) {
      if (place) places.push_back(*place);
    }
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  if (places.size() > kMaxPlaces)
    throw InputError(fmt::format("there are {} places, and a day may have {}", places.size(), kMaxPlaces));
  return places;
}

int count_in(double limit) { return static_cast<int>(std::min<double>(limit, kNever)); }

Kind kind_of(const Day::Stop& stop) {
  constexpr std::array kKinds{Kind::kJob, Kind::kPickup, Kind::kDelivery, Kind::kReload};
  return kKinds.at(static_cast<std::size_t>(stop.kind));
}

}  // namespace

Prepared::Prepared(const Timetabler& timetabler, Objective objective, const DataChecks& checks, int threads)
    : day_(timetabler.day()),
      checks_(checks),
      objective_(objective),
      places_(places_in(day_)),
      units_(units_for(day_, places_)) {
  refuse_if(
      objective != Objective::kCost &&
          std::ranges::any_of(day_.stops, [](const Day::Stop& stop) { return stop.prize.has_value(); }),
      "vrp.objective",
      "it comes before the cost, and so would serve no stop for its prize; give priorities, or use cost");
  if (objective == Objective::kVehicles)
    surcharge_ = std::llround(kDearestStopsPerVehicle * units_.dearest_stop * units_.cost);
  describe_model();
  LegTables tables = tabulate_legs(day_, places_, units_, model_, checks, threads);
  arrays_.legs = std::move(tables.legs);
  arrays_.gaps = {{kNever, kNever}};
  add_stops();

  std::vector<int> firsts;
  std::map<int, int> action_rows;  // by crew
  for (const int first : first_alike(day_.vehicles)) {
    if (first < vehicles()) {
      types_.push_back(types_[first]);
      continue;
    }
    types_.push_back(static_cast<int>(firsts.size()));
    firsts.push_back(first);
    if (firsts.size() * day_.stops.size() > kMaxStopsTimesTypes)
      throw InputError("there are too many different vehicles for so many stops; plan the day in parts");
    const Day::Vehicle& vehicle = day_.vehicles[first];
    const auto [row, is_new] = action_rows.emplace(vehicle.crew, action_rows.size());
    for (std::size_t stop = 0; is_new && stop < day_.stops.size(); ++stop) {
      const Day::Work& work = work_of(day_.stops[stop], vehicle.crew);
      arrays_.actions.push_back({units_.duration(work.setup), units_.duration(work.service)});
    }
    add_vehicle_type(vehicle, tables.profiles[vehicle.profile], row->second);
  }
  model_.crews = static_cast<int>(action_rows.size());
  model_.types = static_cast<int>(firsts.size());
  add_orders(timetabler, firsts, threads);
  arrays_.show_to(model_, [](const auto& items) { return items.data(); });

  // Routes have longer legs than those to the nearest places.
  usual_guide_ = std::max(2 * tables.usual_guide, 1.0);
  for (const VehicleType& type : arrays_.vehicle_types)
    usual_cost_ += usual_guide_ * model_.guide_rate(type) / model_.types;
}

void Prepared::describe_model() {
  model_.stops = static_cast<int>(day_.stops.size());
  model_.places = static_cast<int>(places_.size()) + 1;
  model_.profiles = static_cast<int>(day_.profiles.size());
  model_.dimensions = day_.dimensions;
  model_.guide = objective_ == Objective::kBalance ? Measure::kTravel : units_.dearest_measure;
  model_.is_timed = units_.is_timed;
  for (const Day::Vehicle& vehicle : day_.vehicles) {
    if (model_.is_timed) model_.breaks = std::max(model_.breaks, static_cast<int>(vehicle.breaks.size()));
    model_.has_distances |= vehicle.costs.per_distance > 0 || vehicle.max_distance < kUnlimited;
    const Day::Vehicle& first = day_.vehicles.front();
    model_.spreads_fixed_costs |= objective_ == Objective::kCost && day_.dimensions > 0 &&
                                  vehicle.costs.fixed != first.costs.fixed &&
                                  vehicle.capacity[0] != first.capacity[0];
    model_.has_tolls |= vehicle.costs.per_toll > 0;
    model_.has_reloads |= !vehicle.depots.empty() && vehicle.max_reloads >= 1;
  }
  for (const Day::Stop& stop : day_.stops) {
    model_.has_pickups |=
        stop.kind == Day::Kind::kPickup || std::ranges::count(stop.pickup, 0) < day_.dimensions;
    model_.has_releases |= model_.is_timed && stop.release > units_.origin;
  }
}

int Prepared::place_of(std::optional<int> place) const {
  return static_cast<int>(place ? std::ranges::lower_bound(places_, *place) - places_.begin()
                                : std::ssize(places_));
}

Windows Prepared::windows_of(const std::vector<Day::Window>& windows) {
  if (windows.empty()) return kAnyTime;
  std::vector<Gap> spans;
  for (const Day::Window& window : windows) {
    const Gap span{units_.opening(window.opens), units_.closing(window.closes)};
    if (span.after <= span.until) spans.push_back(span);
    if (span.after > span.until && 0 <= span.until && span.after < kNever) {
      checks_.refuse("wide-range", "",
                     fmt::format("the window at {:.15g} lies between the search's steps of {:g}; widen it, "
                                 "or give the vehicles shifts",
                                 window.opens, 1 / units_.time));
    }
  }
  if (spans.empty()) return {0, -1, {}, 0};
  Windows held{spans.front().after, spans.back().until, {}, 0};
  if (spans.size() > 1) held.gap = {spans[0].until, spans[1].after};
  if (spans.size() <= 2) return held;
  held.more_gaps = static_cast<int>(arrays_.gaps.size());
  for (std::size_t index = 2; index < spans.size(); ++index)
    arrays_.gaps.push_back({spans[index - 1].until, spans[index].after});
  arrays_.gaps.push_back({kNever, kNever});
  return held;
}

void Prepared::add_stops() {
  for (const Day::Stop& stop : day_.stops) {
    arrays_.nodes.push_back({windows_of(stop.windows), units_.opening(stop.release),
                             static_cast<int>(arrays_.nodes.size()),
                             static_cast<std::uint16_t>(place_of(stop.place)), kind_of(stop),
                             stop.is_locked && stop.kind != Day::Kind::kReload});
    for (int dimension = 0; dimension < day_.dimensions; ++dimension) {
      const auto held = [&](double amount) {
        return std::min(units_used(amount * units_.loads[dimension]), kNever);
      };
      arrays_.amounts.push_back({held(stop.delivery[dimension]), held(stop.pickup[dimension])});
    }
    // One step of priority outweighs all stops.
    const Cost loss = Cost{stop.priority} * (model_.stops + 1) + (stop.kind == Day::Kind::kPickup ? 2 : 1);
    arrays_.stakes.push_back(!starts_order(stop) ? Value{}
                             : stop.prize        ? Value{0, std::llround(*stop.prize * units_.cost)}
                                                 : Value{loss, 0});
  }
}

void Prepared::add_vehicle_type(const Day::Vehicle& vehicle, const Profile& profile, int actions) {
  VehicleType& type = arrays_.vehicle_types.emplace_back();
  const Day::Costs& costs = vehicle.costs;
  type.tariff = {.fixed = costs.fixed * units_.cost + static_cast<double>(surcharge_),
                 .per_travel = costs.per_travel_time * units_.cost / units_.time,
                 .per_distance = costs.per_distance * units_.cost / units_.distance,
                 .per_toll = costs.per_toll * units_.cost / units_.toll,
                 .per_work = costs.per_work_time * units_.cost / units_.time,
                 .per_bulk = 0,
                 .target = kNoLimit,
                 .curve = 0};
  type.max_travel = limit_in(units_.time, vehicle.max_travel_time);
  type.max_distance = limit_in(units_.distance, vehicle.max_distance);
  type.max_workload = limit_in(units_.time, vehicle.max_duration);
  type.max_duration = static_cast<int>(std::min<Cost>(type.max_workload, kNever));
  type.max_stops = count_in(vehicle.max_stops);
  type.max_reloads = count_in(vehicle.max_reloads);
  for (int dimension = 0; dimension < day_.dimensions; ++dimension) {
    const double capacity = vehicle.capacity[dimension];
    type.capacity[dimension] = capacity >= units_.total_loads[dimension]
                                   ? kNever - 1
                                   : units_allowed(capacity * units_.loads[dimension]);
  }
  std::ranges::fill(type.breaks, Break{kAnyTime, 0});
  for (std::size_t index = 0; index < vehicle.breaks.size(); ++index) {
    type.breaks[index] = {windows_of(vehicle.breaks[index].windows),
                          units_.duration(vehicle.breaks[index].duration)};
    type.max_workload -= type.breaks[index].duration;
  }
  type.leaves = units_.opening(vehicle.shift.opens);
  type.arrives = units_.closing(vehicle.shift.closes);
  type.start = place_of(vehicle.start);
  type.end = place_of(vehicle.end);
  type.profile = profile;
  type.profile_index = vehicle.profile;
  type.pace = 1 / vehicle.speed;
  type.actions = actions;
  type.index = static_cast<int>(arrays_.vehicle_types.size()) - 1;
}

void Prepared::add_orders(const Timetabler& timetabler, const std::vector<int>& firsts, int threads) {
  const auto may_serve = [&](const Day::Vehicle& vehicle, int index) {
    const Day::Stop& stop = day_.stops[index];
    if (stop.kind == Day::Kind::kReload)
      return model_.has_reloads && std::ranges::binary_search(vehicle.depots, index);
    for (int dimension = 0; dimension < day_.dimensions; ++dimension) {
      if (exceeds(std::max(stop.delivery[dimension], stop.pickup[dimension]), vehicle.capacity[dimension]))
        return false;
    }
    return std::ranges::all_of(stop.skills,
                               [&](int skill) { return std::ranges::binary_search(vehicle.skills, skill); });
  };
  arrays_.allowed.resize(day_.stops.size() * firsts.size());
  std::vector<std::optional<Reason>> obstacles(day_.stops.size());
  parallel_for(useful_threads(threads, std::ssize(arrays_.allowed)), model_.stops,
               [&](std::int64_t stop, int /*thread*/) {
                 const auto index = static_cast<int>(stop);
                 for (std::size_t type = 0; type < firsts.size(); ++type)
                   arrays_.allowed[stop * firsts.size() + type] =
                       may_serve(day_.vehicles[firsts[type]], index) ? 1 : 0;
                 if (starts_order(day_.stops[stop])) obstacles[stop] = obstacle_to(index, timetabler, firsts);
               });

  std::vector<std::string> faults;
  for (int index = 0; index < model_.stops; ++index) {
    const Day::Stop& stop = day_.stops[index];
    const std::optional<Reason> obstacle = obstacles[index];
    if (!starts_order(stop)) continue;
    if (obstacle != Reason::kSkills && obstacle != Reason::kCapacity) {
      orders_.push_back({index, obstacle.has_value()});
    } else if (day_.must_serve_all && !stop.prize) {
      faults.push_back(fmt::format("{} cannot be served: {}", stop.name, words_of(obstacle.value())));
    }
  }
  if (!faults.empty()) throw InputError(summarise(faults));
}

}  // namespace Atoll::vrp::rich
