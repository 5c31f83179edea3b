#include "vrp/rich/solution.hpp"

#include <utility>

#include "vrp/rich/part.hpp"

namespace Atoll::vrp::rich {

Usage usage_of(const Prepared& prepared, int vehicle, const Route& route) {
  const Model& model = prepared.model();
  const VehicleType& type = prepared.type_of(vehicle);
  Usage usage{};
  if (route.empty()) return usage;
  int place = type.start;
  for (const int stop : route)
    usage.add(model.usage_of_visit(type, std::exchange(place, model.nodes[stop].place), model.nodes[stop]));
  usage.add(model.usage_of_visit(type, place, route_end(type.end, Kind::kEnd)));
  return usage;
}

Solution::Solution(const Prepared& prepared, Routes by_vehicle) : routes(std::move(by_vehicle)) {
  routes.resize(prepared.vehicles());
  std::vector<char> is_served(prepared.model().stops);
  Cost longest = 0;
  for (int vehicle = 0; vehicle < prepared.vehicles(); ++vehicle) {
    if (routes[vehicle].empty()) continue;
    const Usage usage = usage_of(prepared, vehicle, routes[vehicle]);
    standing.cost += prepared.type_of(vehicle).tariff.price(usage);
    longest = std::max(longest, usage.workload());
    ++vehicles;
    visits += usage.stops + usage.reloads;
    for (const int stop : routes[vehicle]) is_served[stop] = 1;
  }
  for (const Prepared::Order& order : prepared.orders()) {
    if (is_served[order.stop] != 0) continue;
    left_out.push_back(order);
    standing.loss += prepared.model().stakes[order.stop].loss;
    standing.cost += prepared.model().stakes[order.stop].cost;
  }
  const Objective objective = prepared.objective();
  standing.aim = objective == Objective::kVehicles  ? vehicles
                 : objective == Objective::kBalance ? longest
                                                    : 0;
}

double difference(const Prepared& prepared, const Solution& one, const Solution& other) {
  const auto successors_in = [&](const Solution& solution) {
    std::vector<int> next(prepared.model().stops, -1);
    for (const Route& route : solution.routes) {
      for (std::size_t at = 1; at < route.size(); ++at) next[route[at - 1]] = route[at];
    }
    return next;
  };
  const std::vector<int> first = successors_in(one);
  const std::vector<int> second = successors_in(other);
  double different = 0;
  for (std::size_t stop = 0; stop < first.size(); ++stop) different += first[stop] != second[stop] ? 1 : 0;
  return different / static_cast<double>(first.size());
}

Bytes to_bytes(const Solution& solution) {
  ByteWriter writer;
  for (int vehicle = 0; vehicle < std::ssize(solution.routes); ++vehicle) {
    if (!solution.routes[vehicle].empty()) writer.put(vehicle).put_array(solution.routes[vehicle]);
  }
  return writer.take();
}

Solution solution_from(ByteView bytes, const Prepared& prepared) {
  Routes routes(prepared.vehicles());
  std::vector<char> is_served(prepared.model().stops);
  const auto is_new = [&](int stop) {
    return 0 <= stop && stop < std::ssize(is_served) &&
           (prepared.is_reload(stop) || std::exchange(is_served[stop], 1) == 0);
  };
  RouteTester admits(prepared);
  for (ByteReader reader(bytes); !reader.done();) {
    const int vehicle = reader.get<int>();
    Route route = reader.get_array<int>();
    if (vehicle < 0 || vehicle >= prepared.vehicles() || !std::ranges::all_of(route, is_new) ||
        !admits(vehicle, route))
      throw RunError("the stored routes are no solution of this day");
    routes[vehicle] = std::move(route);
  }
  return {prepared, std::move(routes)};
}

}  // namespace Atoll::vrp::rich
