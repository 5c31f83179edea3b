#include "vrp/exact.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "vrp/solution.hpp"

namespace Atoll::vrp {
namespace {

constexpr Cost kImpossible = std::numeric_limits<Cost>::max() / 4;

// Sets of customers are bits, with customer 1 in the lowest.
struct Cover {
  Cost cost = kImpossible;
  Routes routes = {};
};

// By set.
std::vector<Cover> best_single_routes(const Prepared& prepared) {
  std::vector<Cover> best(1U << prepared.customers());
  for (unsigned set = 1; set < best.size(); ++set) {
    Route route;
    Cost load = 0;
    for (unsigned rest = set; rest != 0; rest &= rest - 1)
      load += prepared.needs(route.emplace_back(lowest_set_bit(rest) + 1)).demand;
    for (bool is_new = load <= prepared.capacity(); is_new;
         is_new = std::ranges::next_permutation(route).found) {
      const Cost cost = route_cost(prepared.legs(), route);
      if (cost < best[set].cost && prepared.admits(route)) best[set] = {cost, {route}};
    }
  }
  return best;
}

std::vector<Cover> with_another_route(const std::vector<Cover>& covers, const std::vector<Cover>& singles) {
  std::vector<Cover> best(covers.size());
  for (unsigned set = 1; set < best.size(); ++set) {
    for (unsigned part = set; part != 0; part = (part - 1) & set) {
      const Cover& rest = covers[set ^ part];
      if (singles[part].cost + rest.cost >= best[set].cost) continue;
      best[set] = {singles[part].cost + rest.cost, rest.routes};
      best[set].routes.push_back(singles[part].routes.front());
    }
  }
  return best;
}

}  // namespace

Routes exact_routes(const Prepared& prepared, Objective objective) {
  const std::vector<Cover> singles = best_single_routes(prepared);
  const int most_vehicles = objective == Objective::kVehicles ? 0 : prepared.vehicles();
  std::vector<Cover> covers = singles;
  Cover best = covers.back();
  for (int vehicles = 2; vehicles <= prepared.customers(); ++vehicles) {
    if (vehicles > most_vehicles && best.cost < kImpossible) break;
    covers = with_another_route(covers, singles);
    if (covers.back().cost < best.cost) best = covers.back();
  }
  return best.routes;
}

}  // namespace Atoll::vrp
