#include "vrp/rich/deal.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace Atoll::vrp::rich {

Routes dealt(const Prepared& prepared, Routes routes, const Routes& given) {
  const auto type_of = [&](int vehicle) { return prepared.type_of(vehicle).index; };
  std::map<int, int> earlier;  // the vehicle, by stop
  for (int vehicle = 0; vehicle < std::ssize(given); ++vehicle) {
    for (const int stop : given[vehicle]) earlier[stop] = vehicle;
  }

  Routes result(routes.size());
  std::map<std::pair<int, int>, int> shared;  // stops, by route and earlier vehicle
  for (int route = 0; route < std::ssize(routes); ++route) {
    if (std::ranges::any_of(routes[route], [&](int stop) { return prepared.model().nodes[stop].is_locked; }))
      result[route].swap(routes[route]);
    for (const int stop : routes[route]) {
      const auto found = earlier.find(stop);
      if (found != earlier.end() && !prepared.is_reload(stop) && type_of(found->second) == type_of(route))
        ++shared[{route, found->second}];
    }
  }
  std::vector<std::pair<std::pair<int, int>, int>> matches(shared.begin(), shared.end());
  std::ranges::stable_sort(matches, std::greater(), [](const auto& match) { return match.second; });
  for (const auto& [pair, stops] : matches) {
    if (result[pair.second].empty()) result[pair.second].swap(routes[pair.first]);
  }

  std::vector<std::vector<int>> free(prepared.model().types);
  for (int vehicle = prepared.vehicles() - 1; vehicle >= 0; --vehicle) {
    if (result[vehicle].empty()) free[type_of(vehicle)].push_back(vehicle);
  }
  for (int route = 0; route < std::ssize(routes); ++route) {
    if (routes[route].empty()) continue;
    result[free[type_of(route)].back()] = std::move(routes[route]);
    free[type_of(route)].pop_back();
  }
  return result;
}

}  // namespace Atoll::vrp::rich
