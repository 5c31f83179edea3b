#include "vrp/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "engine/options.hpp"
#include "support/hash.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/scales.hpp"

namespace Atoll::vrp {
namespace {

// The latest opening and so many services must fit in a quarter of the search's range of times. A route then
// has ample time where no window ends it.
constexpr double kServicesInRange = 256;
// The search pays at least so many of the longest legs for a road that is missing.
constexpr double kLegsPerMissingRoad = 16;
constexpr double kMaxRoundingError = 0.15;

// No leg is longer.
double bound_on_legs(const Instance& instance, const Legs& legs) {
  if (legs.metric.norm == geo::Norm::kMatrix) {
    double longest = 0;
    for (const double leg : instance.places.matrix)
      longest = leg < geo::kNoRoad ? std::max(longest, leg) : longest;
    return std::ranges::max(instance.places.matrix) < geo::kNoRoad ? longest : kLegsPerMissingRoad * longest;
  }
  double radius = 0;
  for (int place = 1; place < instance.places.size; ++place)
    radius = std::max(radius, legs.metric.between(kDepot, place));
  return 2 * radius + (legs.rounding == LegRounding::kNone ? 0 : 1);
}

double scale_of_legs(const Instance& instance, const Legs& legs, bool is_timed) {
  const double scale = scale_for(bound_on_legs(instance, legs), kMaxLeg);
  if (!is_timed) return scale;
  const double latest =
      std::ranges::max(instance.stops, {}, &Stop::opens).opens - instance.stops[kDepot].opens;
  const double longest_service = std::ranges::max(instance.stops, {}, &Stop::service).service;
  return std::min(scale,
                  scale_for((latest + kServicesInRange * longest_service) * legs.speed, kMaxAmount / 4.0));
}

}  // namespace

Prepared::Prepared(const Instance& instance, VrpOptions& options)
    : instance_(instance),
      vehicles_(instance.vehicles.value_or(instance.places.size)),
      is_timed_(has_windows(instance)),
      is_directed_(instance.places.directed()),
      is_rounding_chosen_(options.rounding.has_value()) {
  resolve(options.rounding, instance.usual_rounding);
  legs_ = legs_of(instance, options);
  legs_.scale = scale_of_legs(instance, legs_, is_timed_);

  const double load_scale =
      instance.capacity < kUnlimited ? scale_for(instance.capacity, kMaxAmount / 2.0) : 0;
  capacity_ = load_scale > 0 ? units_allowed(instance.capacity * load_scale) : 1;
  const double origin = instance.stops[kDepot].opens;
  double demand = 0;
  for (const Stop& stop : instance.stops) {
    const double time_scale = is_timed_ ? legs_.scale * legs_.speed : 0;
    needs_.push_back({units_used(stop.demand * load_scale),
                      units_used(std::max(stop.opens - origin, 0.0) * time_scale),
                      units_allowed(std::max((stop.closes - origin) * legs_.scale * legs_.speed, -1.0)),
                      units_used(stop.service * time_scale)});
    demand += stop.demand;
  }
  check_customers();
  fewest_vehicles_ = std::max(units_used(demand / instance.capacity), 1);
  if (fewest_vehicles_ > vehicles_) {
    throw InputError(fmt::format(
        "the demands add up to {:.10g}, which takes {} vehicles of capacity {:.10g}, and there are {}",
        demand, fewest_vehicles_, instance.capacity, vehicles_));
  }
}

void Prepared::check_customers() const {
  std::vector<std::string> faults;
  for (int customer = 1; customer <= customers(); ++customer) {
    if (admits({customer})) continue;
    const std::vector<std::string> broken = route_violations(instance_, legs_, {customer});
    faults.push_back(fmt::format(
        "a vehicle that serves only customer {} {}", customer,
        broken.empty() ? fmt::format("has under {:g} of time to spare, which is the search's step",
                                     1 / (legs_.scale * legs_.speed))
                       : broken.front()));
  }
  if (!faults.empty()) throw InputError(summarise(faults));
}

int Prepared::load_of(std::span<const int> customers) const {
  int load = 0;
  for (const int customer : customers) load += needs_[customer].demand;
  return load;
}

bool Prepared::admits(const Route& route) const {
  Cost load = 0;
  Cost time = 0;
  int last = kDepot;
  for (const int customer : route) {
    const Needs& needs = needs_[customer];
    load += needs.demand;
    if (!is_timed_) continue;
    time = std::max<Cost>(time + legs_.cost(std::exchange(last, customer), customer), needs.opens);
    if (time > needs.closes) return false;
    time += needs.service;
  }
  return load <= capacity_ && time + legs_.cost(last, kDepot) <= needs_[kDepot].closes;
}

void Prepared::check_resolution(const Routes& routes, const DataChecks& checks) const {
  double length = 0;
  double rounding_error = 0;
  double blur = 0;
  for (const Route& route : routes) {
    for (std::size_t index = 0; index <= route.size(); ++index) {
      const int from = index > 0 ? route[index - 1] : kDepot;
      const int to = index < route.size() ? route[index] : kDepot;
      if (legs_.length(from, to) >= geo::kNoRoad) continue;
      length += legs_.metric.between(from, to);
      rounding_error += std::abs(legs_.length(from, to) - legs_.metric.between(from, to));
      blur += legs_.cost(from, to) / legs_.scale - legs_.length(from, to);
    }
  }
  const auto is_whole = [](geo::Point point) {
    return point.x == std::trunc(point.x) && point.y == std::trunc(point.y);
  };
  if (!is_rounding_chosen_ && rounding_error > kMaxRoundingError * length &&
      !std::ranges::all_of(instance_.places.points, is_whole)) {
    checks.refuse("rounding", "",
                  fmt::format("a CVRP's legs are rounded to integers, which changes these short ones by "
                              "{:.0f}%; set {}, or {} if the coordinates are degrees",
                              100 * rounding_error / length, checks.setting("vrp.rounding", "none"),
                              checks.setting("vrp.format", "latlon")));
  }
  if (blur > kMaxBlur * length) {
    checks.refuse(
        "wide-range", "",
        fmt::format(
            "the longest legs or times leave the search steps of {:g}, which cannot tell the short legs "
            "apart; shorten those that are too long to use",
            1 / legs_.scale));
  }
}

std::uint64_t Prepared::fingerprint() const {
  const geo::Places& places = instance_.places;
  Hash hash;
  hash.add(bytes_of(places.points))
      .add(bytes_of(places.heights))
      .add(bytes_of(places.matrix))
      .add(bytes_of(instance_.stops));
  return hash.add(std::bit_cast<std::uint64_t>(instance_.capacity)).add(vehicles_).value();
}

}  // namespace Atoll::vrp
