#include "vrp/crossover.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <utility>

namespace Atoll::vrp {

Solution cross(const Prepared& prepared, const Solution& first, const Solution& second, int fleet) {
  std::vector<int> route_of(prepared.customers() + 1);
  for (int index = 0; index < first.vehicles(); ++index) {
    for (const int customer : first.routes[index]) route_of[customer] = index;
  }
  boost::disjoint_sets_with_storage<> parts(first.routes.size());
  for (const Route& route : second.routes) {
    for (const int customer : route) parts.union_set(route_of[route.front()], route_of[customer]);
  }
  const auto part_of = [&](const Route& route) { return parts.find_set(route_of[route.front()]); };

  // From the first parent to the second.
  struct Change {
    Cost cost = 0;
    int vehicles = 0;
    bool is_taken = false;
  };
  std::vector<Change> changes(first.routes.size());
  for (const auto& [parent, sign] : {std::pair(&first, -1), std::pair(&second, 1)}) {
    for (int index = 0; index < parent->vehicles(); ++index) {
      Change& change = changes[part_of(parent->routes[index])];
      change.cost += sign * parent->costs[index];
      change.vehicles += sign;
    }
  }

  int spare = fleet - first.vehicles();
  for (Change& change : changes) {
    change.is_taken = change.cost < 0 && change.vehicles <= std::max(spare, 0);
    if (change.is_taken) spare -= change.vehicles;
  }
  Solution child;
  for (const auto& [parent, is_second] : {std::pair(&first, false), std::pair(&second, true)}) {
    for (int index = 0; index < parent->vehicles(); ++index) {
      const Route& route = parent->routes[index];
      if (changes[part_of(route)].is_taken == is_second) child.add(route, parent->costs[index]);
    }
  }
  return child;
}

double difference(const Prepared& prepared, const Solution& first, const Solution& second) {
  std::vector<std::pair<int, int>> neighbours(prepared.customers() + 1);
  const auto successor = [](const Route& route, std::size_t at) {
    return at + 1 < route.size() ? route[at + 1] : kDepot;
  };
  for (const Route& route : second.routes) {
    for (std::size_t at = 0; at < route.size(); ++at)
      neighbours[route[at]] = {at > 0 ? route[at - 1] : kDepot, successor(route, at)};
  }
  double different = 0;
  for (const Route& route : first.routes) {
    for (std::size_t at = 0; at < route.size(); ++at) {
      const auto [before, after] = neighbours[route[at]];
      different += successor(route, at) != before && successor(route, at) != after ? 1 : 0;
    }
  }
  return different / prepared.customers();
}

}  // namespace Atoll::vrp
