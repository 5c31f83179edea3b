#include "vrp/itinerary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "vrp/scales.hpp"

namespace Atoll::vrp {

Legs legs_of(const Instance& instance, const VrpOptions& options) {
  const bool is_matrix = instance.places.norm == geo::Norm::kMatrix;
  return {.metric = instance.places.metric(),
          .rounding = is_matrix ? LegRounding::kNone : options.rounding.value_or(instance.usual_rounding),
          .speed = options.speed.value_or(1)};
}

bool has_windows(const Instance& instance) {
  return std::ranges::min(instance.stops, {}, &Stop::closes).closes < kUnlimited;
}

std::vector<Visit> visits_of(const Instance& instance, const Legs& legs, const Route& route) {
  const double leaves = instance.stops[kDepot].opens;
  std::vector<Visit> visits{{kDepot, 0, leaves, leaves, 0}};
  for (std::size_t index = 0; index <= route.size(); ++index) {
    const Visit last = visits.back();
    const int place = index < route.size() ? route[index] : kDepot;
    const double leg = legs.length(last.place, place);
    const double arrival = last.begins + instance.stops[last.place].service + leg / legs.speed;
    visits.push_back({place, leg, arrival, std::max(arrival, instance.stops[place].opens), 0});
  }
  for (std::size_t index = route.size(); index > 0; --index)
    visits[index - 1].load = visits[index].load + instance.stops[visits[index].place].demand;
  return visits;
}

double cost_of(const Legs& legs, const Routes& routes) {
  long double cost = 0;
  for (const Route& route : routes) {
    int last = kDepot;
    for (const int customer : route) cost += legs.length(std::exchange(last, customer), customer);
    cost += legs.length(last, kDepot);
  }
  return static_cast<double>(cost);
}

std::vector<std::string> route_violations(const Instance& instance, const Legs& legs, const Route& route) {
  std::vector<std::string> found;
  const std::vector<Visit> visits = visits_of(instance, legs, route);
  if (exceeds(visits.front().load, instance.capacity))
    found.push_back(
        fmt::format("carries {:.10g}, and the capacity is {:.10g}", visits.front().load, instance.capacity));
  for (const Visit& visit : visits) {
    const auto name = [&] {
      return visit.place == kDepot ? "the depot" : fmt::format("customer {}", visit.place);
    };
    if (visit.leg >= geo::kNoRoad) {
      found.push_back(fmt::format("comes to {} where there is no road", name()));
      break;
    }
    const double closes = instance.stops[visit.place].closes;
    if (!exceeds(visit.begins, closes)) continue;
    found.push_back(
        fmt::format("reaches {} at {:.10g}, and that closes at {:.10g}", name(), visit.begins, closes));
  }
  return found;
}

std::vector<std::string> violations(const Instance& instance, const Legs& legs, const Routes& routes) {
  std::vector<std::string> found;
  std::vector<int> visits(instance.places.size);
  int vehicles = 0;
  for (std::size_t index = 0; index < routes.size(); ++index) {
    for (const int customer : routes[index]) {
      if (customer < 1 || customer >= instance.places.size)
        return {fmt::format("there is no customer {}", customer)};
      ++visits[customer];
    }
    vehicles += routes[index].empty() ? 0 : 1;
    for (const std::string& violation : route_violations(instance, legs, routes[index]))
      found.push_back(fmt::format("route {} {}", index + 1, violation));
  }
  for (int customer = 1; customer < instance.places.size; ++customer) {
    if (visits[customer] != 1)
      found.push_back(fmt::format("customer {} is visited {} times", customer, visits[customer]));
  }
  if (vehicles > instance.vehicles.value_or(vehicles))
    found.push_back(
        fmt::format("there are {} routes, and {} vehicles", vehicles, instance.vehicles.value_or(0)));
  return found;
}

std::string summarise(const std::vector<std::string>& violations) {
  constexpr std::size_t kMaxListed = 5;
  const std::span listed = std::span(violations).first(std::min(violations.size(), kMaxListed));
  const std::size_t others = violations.size() - listed.size();
  return fmt::format("{}{}", fmt::join(listed, "; "), others > 0 ? fmt::format("; and {} more", others) : "");
}

}  // namespace Atoll::vrp
