#include "vrp/rich/part.hpp"

#include <algorithm>

namespace Atoll::vrp::rich {

Region describe(const Prepared& prepared, const Part& part, std::span<const Route* const> routes,
                std::vector<Entry>& entries) {
  const std::size_t first = entries.size();
  const auto add = [&](int subject) {
    entries.push_back({subject, kNoNode});
    return static_cast<int>(entries.size() - 1 - first);
  };
  const auto add_order = [&](int order) {
    const int node = add(order);
    if (prepared.is_shipment(order)) add(order + 1);
    return node;
  };

  // The nodes of all routes' visits, in turn. Those of the reloads come later.
  std::vector<int> visits;
  std::vector<std::pair<int, int>> reloads;  // the stop, and its index among the visits
  std::vector<std::pair<int, int>> aboard;   // a delivery, and its node
  for (const Route* const route : routes) {
    for (const int stop : *route) {
      int& node = visits.emplace_back();
      if (prepared.is_reload(stop)) {
        reloads.emplace_back(stop, visits.size() - 1);
      } else if (const auto due = std::ranges::find(aboard, stop, &std::pair<int, int>::first);
                 due != aboard.end()) {
        node = due->second;
        aboard.erase(due);
      } else {
        node = add_order(stop);
        if (prepared.is_shipment(stop)) aboard.emplace_back(stop + 1, node + 1);
      }
    }
  }
  for (const int order : part.orders) add_order(order);
  const auto stops = static_cast<int>(entries.size() - first);
  for (const int depot : part.spare_reloads) reloads.emplace_back(depot, -1);
  std::ranges::sort(reloads);
  for (const auto& [depot, visit] : reloads) {
    const int node = add(depot);
    if (visit >= 0) visits[visit] = node;
  }

  const Region region{stops,
                      static_cast<int>(reloads.size()),
                      static_cast<int>(routes.size()),
                      static_cast<int>(first),
                      static_cast<float>(prepared.usual_cost()),
                      {}};
  auto visit = visits.begin();
  for (int route = 0; route < region.routes; ++route) {
    int last = add(prepared.type_of(part.vehicles[route]).index);
    for (std::size_t left = routes[route]->size(); left > 0; --left)
      last = entries[first + last].next = *visit++;
    entries[first + last].next = region.end(route);
  }
  return region;
}

Routes routes_of(const Region& region, const Entry* entries, const std::uint16_t* successors) {
  Routes routes(region.routes);
  for (int route = 0; route < region.routes; ++route) {
    for (int node = successors[region.start(route)]; node != region.end(route); node = successors[node])
      routes[route].push_back(entries[node].subject);
  }
  return routes;
}

bool RouteTester::is_well_formed(int vehicle, const Route& route) const {
  const Model& model = prepared_.model();
  std::vector<int> aboard;
  std::array<Cost, kMaxDimensions> loads{};
  bool has_stop = false;  // on this trip
  for (const int stop : route) {
    const Kind kind = model.nodes[stop].kind;
    if (!model.may_serve(prepared_.type_of(vehicle), stop) || (kind == Kind::kReload && !has_stop))
      return false;
    has_stop = kind != Kind::kReload;
    if (kind == Kind::kPickup) aboard.push_back(stop + 1);
    if (kind == Kind::kDelivery && std::erase(aboard, stop) == 0) return false;
    for (int dimension = 0; !model.follows_trips() && dimension < model.dimensions; ++dimension) {
      if ((loads.at(dimension) += model.amounts[stop * model.dimensions + dimension].delivery) > kNever)
        return false;
    }
  }
  return has_stop && aboard.empty();
}

bool RouteTester::operator()(int vehicle, const Route& route) {
  if (route.empty() || !is_well_formed(vehicle, route)) return route.empty();
  entries_.clear();
  const Route* const only = &route;
  const Region region = describe(prepared_, {{vehicle}, {}}, std::span(&only, 1), entries_);
  return keeps_limits(prepared_.model(), region, entries_.data(), memory_);
}

}  // namespace Atoll::vrp::rich
