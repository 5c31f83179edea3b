#include "vrp/graft.hpp"

#include <algorithm>
#include <utility>

namespace Atoll::vrp {

Donor::Donor(const Prepared& prepared, const Solution& solution)
    : prepared_(prepared), solution_(solution), places_(prepared.customers() + 1) {
  for (int route = 0; route < solution.vehicles(); ++route) {
    for (int index = 0; const int customer : solution.routes[route]) places_[customer] = {route, index++};
  }
}

Routes Donor::routes_within(std::span<const Piece> pieces) const {
  constexpr double kLeastShare = 0.8;
  std::vector<Place> places;
  for (const Piece& piece : pieces) {
    const int route = places_[piece.customers.front()].route;
    const bool is_shared =
        solution_.routes[route].size() == piece.customers.size() &&
        std::ranges::all_of(piece.customers, [&](int customer) { return places_[customer].route == route; });
    if (is_shared) continue;
    for (const int customer : piece.customers) places.push_back(places_[customer]);
  }
  std::ranges::sort(places);

  Routes routes;
  for (std::size_t at = 0; at < places.size();) {
    const int route = places[at].route;
    const Route& whole = solution_.routes[route];
    Route part;
    for (; at < places.size() && places[at].route == route; ++at) part.push_back(whole[places[at].index]);
    if (static_cast<double>(part.size()) >= kLeastShare * static_cast<double>(whole.size()))
      routes.push_back(std::move(part));
  }
  return routes;
}

std::optional<Graft> Donor::graft(std::span<const Piece> pieces, int most_routes, Draws draws) const {
  Routes offered = routes_within(pieces);
  const auto count = static_cast<int>(offered.size());
  if (count == 0 || most_routes < 1) return std::nullopt;

  const Legs& legs = prepared_.legs();
  const Route& central = offered[draws.below(count)];
  const int centre = central[draws.below(static_cast<int>(central.size()))];
  std::vector<std::pair<double, int>> by_distance;
  for (const Route& route : offered) {
    double distance = 0;
    for (const int customer : route) distance += legs.metric.between(centre, customer);
    by_distance.emplace_back(distance / static_cast<double>(route.size()), by_distance.size());
  }
  std::ranges::sort(by_distance);
  // With all of them the region would only become the donor's.
  by_distance.resize(1 + draws.below(std::clamp(2 * count / 3, 1, most_routes)));

  Graft graft{{}, {}, 0, centre};
  std::vector<int> taken;  // the donor's routes
  for (const auto& [distance, index] : by_distance) {
    taken.push_back(places_[offered[index].front()].route);
    graft.added.push_back(std::move(offered[index]));
  }
  for (const Piece& piece : pieces) {
    Route& remains = graft.remains.emplace_back(piece.customers.begin(), piece.customers.end());
    graft.change -= route_cost(legs, remains);
    std::erase_if(remains,
                  [&](int customer) { return std::ranges::count(taken, places_[customer].route) > 0; });
  }
  for (const Routes* const routes : {&graft.remains, &graft.added}) {
    for (const Route& route : *routes) {
      // Without the triangle inequality, a route that skips a customer may be late.
      if (!prepared_.admits(route)) return std::nullopt;
      graft.change += route_cost(legs, route);
    }
  }
  return graft;
}

}  // namespace Atoll::vrp
