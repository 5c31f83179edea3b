#include "vrp/rich/units.hpp"

#include <algorithm>
#include <array>

#include "vrp/rich/timetable.hpp"
#include "vrp/scales.hpp"

namespace Atoll::vrp::rich {
namespace {

// Of a leg in any measure, or of a stop's work, where no horizon bounds them.
constexpr double kMaxUnitsOfALeg = kNever / 4.0;
// Of a whole day's cost. Sums of prices then stay exact in a double.
constexpr double kMaxUnitsOfCost = Cost{1} << 50;
// With the objective `vehicles`, each costs so many of the dearest stops more.
constexpr double kRoomForSurcharges = 16;

// No leg is longer, of those that take at most `horizon` to drive.
double bound_on(const Day::Legs& legs, const Day::Legs& travel_times, double horizon,
                const std::vector<int>& places) {
  const Ruler ruler(legs);
  const Ruler time(travel_times);
  double longest = 0;
  if (legs.places->norm != geo::Norm::kMatrix) {
    for (const int place : places) longest = std::max(longest, ruler(places.front(), place));
    return 2 * longest + (legs.rounding == LegRounding::kNone ? 0 : 2 * legs.factor);
  }
  for (const int from : places) {
    for (const int to : places) {
      if (const double leg = ruler(from, to); leg > longest && leg < kUnlimited && time(from, to) <= horizon)
        longest = leg;
    }
  }
  return longest;
}

// The longest legs in each Measure.
std::array<double, 3> bounds_on_legs(const Day& day, double horizon, const std::vector<int>& places) {
  std::array<double, 3> bounds{};
  for (const Day::Profile& profile : day.profiles) {
    const std::array measures{std::optional(profile.travel_times), profile.distances, profile.tolls};
    for (std::size_t index = 0; index < bounds.size(); ++index) {
      if (const std::optional<Day::Legs>& legs = measures.at(index))
        bounds.at(index) = std::max(bounds.at(index), bound_on(*legs, profile.travel_times, horizon, places));
    }
  }
  return bounds;
}

double longest_work(const Day& day) {
  double longest = 0;
  for (const Day::Stop& stop : day.stops) {
    for (int crew = 0; crew <= std::ssize(stop.work_by_crew); ++crew)
      longest = std::max(longest, work_of(stop, crew).setup + work_of(stop, crew).service);
  }
  return longest;
}

// All shifts and windows, and a window from each release on.
std::vector<Day::Window> all_windows(const Day& day) {
  std::vector<Day::Window> windows;
  for (const Day::Stop& stop : day.stops) {
    windows.insert(windows.end(), stop.windows.begin(), stop.windows.end());
    if (stop.release > -kUnlimited) windows.push_back({stop.release, kUnlimited});
  }
  for (const Day::Vehicle& vehicle : day.vehicles) {
    windows.push_back(vehicle.shift);
    for (const Day::Break& rest : vehicle.breaks)
      windows.insert(windows.end(), rest.windows.begin(), rest.windows.end());
  }
  return windows;
}

// What the vehicles have at the most.
struct Extremes {
  double first_start = kUnlimited;
  double last_end = -kUnlimited;
  double longest_shift = 0;
  double longest_rest = 0;
  double slowest = 1;
  double fastest = 1;
  double longest_duration = -kUnlimited;  // of those that are limited
  Day::Costs costs{.per_travel_time = 0};

  explicit Extremes(const std::vector<Day::Vehicle>& vehicles) {
    for (const Day::Vehicle& vehicle : vehicles) {
      first_start = std::min(first_start, vehicle.shift.opens);
      last_end = std::max(last_end, vehicle.shift.closes);
      longest_shift = std::max(longest_shift, std::min({vehicle.shift.closes - vehicle.shift.opens,
                                                        vehicle.max_duration, vehicle.max_travel_time}));
      double rest = 0;
      for (const Day::Break& each : vehicle.breaks) rest += each.duration;
      longest_rest = std::max(longest_rest, rest);
      slowest = std::min(slowest, vehicle.speed);
      fastest = std::max(fastest, vehicle.speed);
      if (vehicle.max_duration < kUnlimited)
        longest_duration = std::max(longest_duration, vehicle.max_duration);
      for (const auto rate : {&Day::Costs::fixed, &Day::Costs::per_travel_time, &Day::Costs::per_distance,
                              &Day::Costs::per_work_time, &Day::Costs::per_toll})
        costs.*rate = std::max(costs.*rate, vehicle.costs.*rate);
    }
  }
};

// No route is busy for longer than `busy`. So a longer lull, in which no window opens or closes, can be
// shortened, and nothing matters so long after the last opening. Timestamps thus cost no precision, even
// beside shifts that start at 0.
void set_time(const Day& day, const Extremes& fleet, double busy, double longest_visit, Units& units) {
  std::vector<double> bounds;
  double last_opening = fleet.first_start;
  units.origin = fleet.first_start;
  units.is_timed = fleet.longest_duration > -kUnlimited;
  for (const Day::Window& window : all_windows(day)) {
    units.is_timed |= window.closes < kUnlimited;
    bounds.insert(bounds.end(), {window.opens, window.closes});
    last_opening = std::max(last_opening, window.opens);
  }
  if (!units.is_timed) {
    units.time = scale_for(longest_visit, kMaxUnitsOfALeg);
    return;
  }
  const double horizon = std::max(std::min(fleet.last_end, last_opening + busy), units.origin);
  std::erase_if(bounds, [&](double bound) { return bound < units.origin || bound > horizon; });
  std::ranges::sort(bounds);
  const double longest_lull = std::ceil(busy + std::max(fleet.longest_duration, 0.0)) + 1;
  double skipped = 0;
  for (std::size_t index = 1; index < bounds.size(); ++index) {
    const double spare = std::floor(bounds[index] - bounds[index - 1] - longest_lull);
    if (spare > 0) units.skipped[bounds[index]] = skipped += spare;
  }
  units.time = scale_for(units.since_origin(horizon) * fleet.fastest, kNever / 2.0);
}

void set_loads(const Day& day, Units& units) {
  for (int dimension = 0; dimension < day.dimensions; ++dimension) {
    double total = 0;
    for (const Day::Stop& stop : day.stops) total += stop.delivery[dimension] + stop.pickup[dimension];
    double largest = 0;
    for (const Day::Vehicle& vehicle : day.vehicles)
      largest = std::max(largest, std::min(vehicle.capacity[dimension], total));
    units.total_loads.push_back(total);
    units.loads.push_back(scale_for(largest, kNever / 2.0));
  }
}

}  // namespace

double Units::since_origin(double moment) const {
  const auto later = skipped.upper_bound(moment);
  return moment - origin - (later == skipped.begin() ? 0 : std::prev(later)->second);
}

int Units::opening(double moment) const { return duration(std::max(since_origin(moment), 0.0)); }

int Units::closing(double moment) const {
  return std::min(units_allowed(std::max(since_origin(moment) * time, -1.0)), kNever - 1);
}

int Units::duration(double length) const { return std::min(units_used(length * time), kNever); }

Cost limit_in(double scale, double limit) {
  return static_cast<Cost>(std::min(std::floor(limit * scale + kDecimalError), double{kNoLimit}));
}

Units units_for(const Day& day, const std::vector<int>& places) {
  const Extremes fleet(day.vehicles);
  const auto [travel, distance, toll] = bounds_on_legs(day, fleet.longest_shift * fleet.fastest, places);
  const double longest_travel = travel / fleet.slowest;
  const double work = longest_work(day);
  // With a reload after each.
  const double visits = 2.0 * static_cast<double>(day.stops.size());

  Units units;
  set_time(day, fleet, visits * (longest_travel + work) + fleet.longest_rest, std::max(longest_travel, work),
           units);
  set_loads(day, units);
  units.distance = scale_for(distance, kMaxUnitsOfALeg);
  units.toll = scale_for(toll, kMaxUnitsOfALeg);

  const std::array leg_costs{fleet.costs.per_travel_time * longest_travel,
                             fleet.costs.per_distance * distance, fleet.costs.per_toll * toll};
  units.dearest_measure = static_cast<Measure>(std::ranges::max_element(leg_costs) - leg_costs.begin());
  units.dearest_stop =
      fleet.costs.fixed + 2 * (leg_costs[0] + leg_costs[1] + leg_costs[2] + fleet.costs.per_work_time * work);
  for (const Day::Stop& stop : day.stops)
    units.dearest_stop = std::max(units.dearest_stop, stop.prize.value_or(0));
  units.cost = scale_for(kRoomForSurcharges * visits * units.dearest_stop, kMaxUnitsOfCost);
  if (units.dearest_stop == 0) units.dearest_stop = 1 / units.cost;
  return units;
}

}  // namespace Atoll::vrp::rich
