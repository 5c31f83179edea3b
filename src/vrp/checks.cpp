#include "vrp/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "geo/checks.hpp"
#include "geo/completion.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/schedule.hpp"

namespace Atoll::vrp {
namespace {

void require(bool holds, const std::string& fault) {
  if (!holds) throw InputError(fault);
}

bool is_number(double value) { return std::abs(value) <= kLargestNumber; }

void check_stop(const Stop& stop, int place) {
  const auto check = [&](bool holds, const char* what, double value, const char* remedy) {
    if (!holds)
      throw InputError(fmt::format("the {} of place {} is {}; give {}", what, place, value, remedy));
  };
  check(is_number(stop.demand) && stop.demand >= 0, "demand", stop.demand, "a finite number from 0");
  check(is_number(stop.service) && stop.service >= 0, "service time", stop.service, "a finite number from 0");
  check(is_number(stop.opens), "opening time", stop.opens, "a finite number");
  check(stop.closes >= stop.opens, "closing time", stop.closes, "one from its opening on, or infinity");
}

void check_needs(const Instance& instance) {
  require(std::ssize(instance.stops) == instance.places.size,
          fmt::format("there are {} places and {} stops; give a stop for each place, with the depot first",
                      instance.places.size, instance.stops.size()));
  for (int place = 0; const Stop& stop : instance.stops) check_stop(stop, place++);
  require(instance.stops[kDepot].demand == 0,
          "the first place is the depot, but has a demand; put the depot first");
  require(instance.capacity > 0,
          fmt::format("the capacity is {}; give what a vehicle carries", instance.capacity));
  require(instance.vehicles.value_or(1) > 0, "there are no vehicles; give at least 1");
}

}  // namespace

void check_options(const Options& options) {
  const VrpOptions& vrp = options.vrp;
  check_common_options(options);
  check_bounds("vrp.speed", vrp.speed, kSpeedBounds);
  check_bounds("vrp.members", vrp.members, kMembersBounds);
  check_bounds("vrp.trials", vrp.trials, kTrialsBounds);
  check_bounds("vrp.width", vrp.width, kWidthBounds);
  check_bounds("vrp.rounds", vrp.rounds, kRoundsBounds);
  check_bounds("vrp.temperature", vrp.temperature, kTemperatureBounds);
  check_bounds("vrp.breeding", vrp.breeding, kBreedingBounds);
  check_bounds("vrp.cooling", vrp.cooling, kCoolingBounds);
  refuse_if(options.ga.population.has_value(), "ga.population",
            "routing has a search of its own; set vrp.members");
  refuse_if(options.ga.crossover.has_value(), "ga.crossover",
            "routing has a crossover of its own; remove it");
  refuse_if(options.islands.count.value_or(1) > 1, "islands.count", "routing has one population; remove it");
}

void check_batch_options(const Options& options) {
  constexpr const char* kCools =
      "each instance of a batch cools once; set vrp.cooling for more or less effort";
  check_options(options);
  refuse_if(options.vrp.objective == Objective::kBalance, "vrp.objective",
            "a batch takes cost or vehicles; balance each instance with `atoll vrp`");
  refuse_if(!options.stop.converged.value_or(true), "stop.converged", kCools);
  refuse_if(options.stop.stall.has_value(), "stop.stall", kCools);
  refuse_if(options.batch.seeds.has_value(), "batch.seeds", kCools);
  refuse_if(options.stop.target.has_value(), "stop.target",
            "the instances of a batch have no common target; remove it");
  refuse_if(options.vrp.initial.has_value(), "vrp.initial",
            "the instances of a batch have no common solution; remove it");
}

void check_extent(const geo::Places& places) {
  for (std::size_t place = 0; place < places.points.size(); ++place) {
    const auto [x, y] = places.points[place];
    if (is_number(x) && is_number(y) && (places.heights.empty() || is_number(places.heights[place])))
      continue;
    throw InputError(
        fmt::format("place {} lies too far out; give coordinates up to {:g}", place, kLargestNumber));
  }
}

Instance checked_instance(Instance instance, const VrpOptions& options, const DataChecks& checks) {
  geo::Places& places = instance.places;
  require(places.size >= 2, "there is no customer; give the depot first, and then the customers");
  geo::check_form(places, {"place", "places"});
  check_needs(instance);
  instance.stops[kDepot].service = 0;
  refuse_if(
      places.norm == geo::Norm::kSphere && has_windows(instance) && !options.speed, "vrp.speed",
      "time windows on the globe need it; give the kilometres that a vehicle covers in one unit of time");

  if (places.norm == geo::Norm::kMatrix) {
    geo::complete(places, geo::zeros_of(places, checks));
    geo::check_matrix(places, places.metric(), checks);
  } else {
    check_extent(places);
    geo::check_points(places, places.metric(), checks, "vrp");
  }
  return instance;
}

}  // namespace Atoll::vrp
