#include "vrp/rich/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "geo/checks.hpp"
#include "kernels/vrp/rich/model.hpp"
#include "support/errors.hpp"
#include "vrp/checks.hpp"

namespace Atoll::vrp::rich {
namespace {

static_assert(kMaxDimensions == Day::kMaxDimensions && kMaxBreaks == Day::kMaxBreaks);

// The checks of one stop or vehicle, whose failures name it.
class Subject {
 public:
  Subject(const std::string& name, const Day& day) : name_(name), day_(day) {}

  void require(bool holds, std::string_view fault) const {
    if (!holds) throw InputError(fmt::format("{} {}", name_, fault));
  }

  void amount(double value, std::string_view what, double most = kLargestNumber) const {
    if (!(value >= 0 && value <= most))
      require(false, fmt::format("has {} of {}; give a number from 0 to {:g}", what, value, kLargestNumber));
  }
  void limit(double value, std::string_view what) const { amount(value, what, kUnlimited); }

  void window(const Day::Window& window) const {
    if (!(std::abs(window.opens) <= kLargestNumber && window.closes >= window.opens)) {
      require(false, fmt::format("has a window from {:.15g} to {:.15g}; give the earlier time first",
                                 window.opens, window.closes));
    }
  }

  // Joins those that overlap.
  void windows(std::vector<Day::Window>& windows) const {
    for (const Day::Window& each : windows) window(each);
    std::ranges::sort(windows, {}, &Day::Window::opens);
    std::vector<Day::Window> joined;
    for (const Day::Window& each : windows) {
      if (joined.empty() || each.opens > joined.back().closes) joined.push_back(each);
      joined.back().closes = std::max(joined.back().closes, each.closes);
    }
    windows = std::move(joined);
  }

  void load(std::vector<double>& load, std::string_view what, double most, double usual) const {
    if (load.empty()) load.assign(day_.dimensions, usual);
    if (std::ssize(load) != day_.dimensions) {
      require(false, fmt::format("has {} of {} numbers, where loads have {}; give all as many", what,
                                 load.size(), day_.dimensions));
    }
    for (const double each : load) amount(each, what, most);
  }

  void place(int place, int places) const {
    if (place < 0 || place >= places)
      require(false, fmt::format("is at place {}, and the matrix has places 0 to {}", place, places - 1));
  }

 private:
  const std::string& name_;
  const Day& day_;
};

void sort_once(std::vector<int>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

void refuse_over(std::size_t count, int most, const char* what) {
  if (count > static_cast<std::size_t>(most))
    throw InputError(fmt::format("there are {} {}, and a day may have {}", count, what, most));
}

// Returns the number of places that all have.
int check_profiles(const Day& day) {
  int places = geo::kMaxPlaces;
  for (const Day::Profile& profile : day.profiles) {
    for (const std::optional<Day::Legs>& legs :
         {std::optional(profile.travel_times), profile.distances, profile.tolls}) {
      if (!legs) continue;
      if (!legs->places || !(legs->factor > 0 && legs->factor <= kLargestNumber))
        throw InputError("a profile's legs lack their places, or a factor above 0");
      geo::check_form(*legs->places, {"place", "places"});
      check_extent(*legs->places);
      places = std::min(places, legs->places->size);
    }
  }
  return places;
}

void check_stop(Day& day, std::size_t index, int places) {
  Day::Stop& stop = day.stops[index];
  if (stop.name.empty()) stop.name = fmt::format("stop {}", index);
  const Subject subject(stop.name, day);
  subject.place(stop.place, places);
  subject.windows(stop.windows);
  stop.work_by_crew.push_back(stop.work);
  for (const Day::Work& work : stop.work_by_crew) {
    subject.amount(work.setup, "a setup time");
    subject.amount(work.service, "a service time");
  }
  stop.work_by_crew.pop_back();
  subject.load(stop.delivery, "a delivery", kLargestNumber, 0);
  subject.load(stop.pickup, "a pickup", kLargestNumber, 0);
  subject.amount(stop.prize.value_or(0), "a prize");
  subject.require(stop.release <= kLargestNumber, "has a release time that is no number");
  subject.require(stop.kind == Day::Kind::kJob || stop.release == -kUnlimited,
                  "has a release time, which only jobs take");
  subject.require(0 <= stop.priority && stop.priority <= Day::kMaxPriority, "needs a priority from 0 to 100");
  subject.require(!stop.prize || stop.priority == 0, "has both a priority and a prize; give it one of them");
  sort_once(stop.skills);

  const auto is_nothing = [](const std::vector<double>& load) {
    return std::ranges::count(load, 0) == std::ssize(load);
  };
  subject.require(stop.kind != Day::Kind::kReload || (is_nothing(stop.delivery) && is_nothing(stop.pickup)),
                  "is a depot, but has a load");
  subject.require(stop.kind != Day::Kind::kPickup || is_nothing(stop.delivery),
                  "is a shipment's pickup, but has a delivery");
  subject.require(stop.kind != Day::Kind::kPickup ||
                      (index + 1 < day.stops.size() && day.stops[index + 1].kind == Day::Kind::kDelivery),
                  "is a shipment's pickup, but the next stop is not its delivery");
  if (stop.kind != Day::Kind::kDelivery) return;
  subject.require(index > 0 && day.stops[index - 1].kind == Day::Kind::kPickup,
                  "is a shipment's delivery, but the stop before is not its pickup");
  subject.require(is_nothing(stop.pickup), "is a shipment's delivery, but has a pickup");
  Day::Stop& pickup = day.stops[index - 1];
  stop.delivery = pickup.pickup;
  stop.skills = pickup.skills;
  stop.is_locked = pickup.is_locked |= stop.is_locked;
}

void check_vehicle(Day& day, std::size_t index, int places) {
  constexpr double kMaxSpeed = 1e3;
  Day::Vehicle& vehicle = day.vehicles[index];
  if (vehicle.name.empty()) vehicle.name = fmt::format("vehicle {}", index + 1);
  const Subject subject(vehicle.name, day);
  for (const std::optional<int>& place : {vehicle.start, vehicle.end}) {
    if (place) subject.place(*place, places);
  }
  subject.require(0 <= vehicle.profile && vehicle.profile < std::ssize(day.profiles),
                  "has a profile that is not there");
  subject.require(vehicle.crew >= 0, "has a crew below 0");
  subject.require(1 / kMaxSpeed <= vehicle.speed && vehicle.speed <= kMaxSpeed,
                  "needs a speed factor from 0.001 to 1000");
  subject.load(vehicle.capacity, "a capacity", kUnlimited, kUnlimited);
  sort_once(vehicle.skills);
  subject.window(vehicle.shift);
  if (vehicle.breaks.size() > kMaxBreaks)
    subject.require(false, fmt::format("has {} breaks, and may have {}", vehicle.breaks.size(), kMaxBreaks));
  for (Day::Break& rest : vehicle.breaks) {
    subject.windows(rest.windows);
    subject.amount(rest.duration, "a break");
  }
  const Day::Costs& costs = vehicle.costs;
  for (const double cost :
       {costs.fixed, costs.per_travel_time, costs.per_distance, costs.per_work_time, costs.per_toll})
    subject.amount(cost, "a cost");
  for (const double limit : {vehicle.max_reloads, vehicle.max_stops, vehicle.max_travel_time,
                             vehicle.max_distance, vehicle.max_duration})
    subject.limit(limit, "a limit");
  const Day::Profile& profile = day.profiles[vehicle.profile];
  subject.require(profile.distances || (costs.per_distance == 0 && vehicle.max_distance == kUnlimited),
                  "has a cost or a limit by distance, but there are only travel times; give distances too");
  subject.require(profile.tolls || costs.per_toll == 0, "pays tolls, but its profile has none");
  sort_once(vehicle.depots);
  for (const int depot : vehicle.depots) {
    subject.require(
        0 <= depot && depot < std::ssize(day.stops) && day.stops[depot].kind == Day::Kind::kReload,
        "reloads at a stop that is no depot");
  }
}

}  // namespace

Day checked_day(Day day) {
  const auto depots = std::ranges::count(day.stops, Day::Kind::kReload, &Day::Stop::kind);
  refuse_over(day.stops.size() - depots, Day::kMaxStops, "stops");
  refuse_over(depots, Day::kMaxStops, "depots");
  refuse_over(day.vehicles.size(), Day::kMaxVehicles, "vehicles");
  refuse_over(day.dimensions, kMaxDimensions, "dimensions of load");
  if (std::ssize(day.stops) == depots)
    throw InputError("there is nothing to deliver or collect; give at least one stop");
  if (day.vehicles.empty()) throw InputError("there are no vehicles; give at least 1");
  const int places = check_profiles(day);
  for (std::size_t index = 0; index < day.stops.size(); ++index) check_stop(day, index, places);
  for (std::size_t index = 0; index < day.vehicles.size(); ++index) check_vehicle(day, index, places);
  return day;
}

}  // namespace Atoll::vrp::rich
