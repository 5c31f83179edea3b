#include "vrp/solution.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"

namespace Atoll::vrp {

Cost route_cost(const Legs& legs, const Route& route) {
  Cost cost = 0;
  int last = kDepot;
  for (const int customer : route) cost += legs.cost(std::exchange(last, customer), customer);
  return cost + legs.cost(last, kDepot);
}

Solution::Solution(Routes all_routes, const Legs& legs, int threads) : routes(std::move(all_routes)) {
  std::erase_if(routes, [](const Route& route) { return route.empty(); });
  costs.resize(routes.size());
  in_parallel(threads, [&](int thread) {
    const Range block = block_range(vehicles(), threads, thread);
    for (int index = block.begin; index < block.end; ++index) costs[index] = route_cost(legs, routes[index]);
  });
  cost = std::reduce(costs.begin(), costs.end());
}

void Solution::add(Route route, Cost its_cost) {
  routes.push_back(std::move(route));
  costs.push_back(its_cost);
  cost += its_cost;
}

std::vector<int> Solution::surplus_routes(int fleet) const {
  if (vehicles() <= fleet) return {};
  std::vector<int> indices(routes.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, {}, [&](int index) { return routes[index].size(); });
  indices.resize(vehicles() - fleet);
  return indices;
}

Bytes to_bytes(const Routes& routes) {
  std::vector<int> places;
  for (const Route& route : routes) {
    places.insert(places.end(), route.begin(), route.end());
    places.push_back(kDepot);
  }
  return ByteWriter().put_rest(bytes_of(places)).take();
}

Routes routes_from(ByteView bytes) {
  Routes routes;
  Route route;
  for (const int place : from_bytes<int>(bytes)) {
    if (place == kDepot) {
      routes.push_back(std::exchange(route, {}));
    } else {
      route.push_back(place);
    }
  }
  return routes;
}

Solution checked_solution(ByteView bytes, const Prepared& prepared) {
  Routes routes = routes_from(bytes);
  std::vector<char> is_visited(prepared.customers() + 1);
  const auto is_new = [&](int customer) {
    return 0 < customer && customer <= prepared.customers() && std::exchange(is_visited[customer], 1) == 0;
  };
  const auto is_valid = [&](const Route& route) {
    return std::ranges::all_of(route, is_new) && prepared.admits(route);
  };
  if (!std::ranges::all_of(routes, is_valid) || std::ranges::count(is_visited, 1) != prepared.customers())
    throw RunError("the stored routes are no solution of this instance");
  return {std::move(routes), prepared.legs()};
}

}  // namespace Atoll::vrp
