// Routes that keep every limit but perhaps the number of vehicles, with their costs in the search's units.
#pragma once

#include "support/bytes.hpp"
#include "vrp/prepare.hpp"

namespace Atoll::vrp {

Cost route_cost(const Legs& legs, const Route& route);

struct Solution {
  Routes routes;            // none is empty
  std::vector<Cost> costs;  // by route
  Cost cost = 0;

  Solution() = default;
  Solution(Routes all_routes, const Legs& legs, int threads = 1);

  void add(Route route, Cost its_cost);

  int vehicles() const { return static_cast<int>(routes.size()); }

  // The indices of the routes that a fleet of this size has no vehicle for: those with the fewest customers.
  std::vector<int> surplus_routes(int fleet) const;
};

// The customers as i32, with a 0 after each route.
Bytes to_bytes(const Routes& routes);
Routes routes_from(ByteView bytes);

// Throws RunError unless the bytes are a solution.
Solution checked_solution(ByteView bytes, const Prepared& prepared);

}  // namespace Atoll::vrp
