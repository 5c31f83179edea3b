#include "vrp/split.hpp"

#include <algorithm>
#include <deque>

namespace Atoll::vrp {

// In linear time, as a least value in a sliding window.
Routes split(const Prepared& prepared, const Route& order) {
  // Of the last route, which begins at `first`. Its costs and loads are relative to the sums along the order.
  struct Beginning {
    std::size_t first;
    Cost cost;
    Cost load;
  };
  const Legs& legs = prepared.legs();
  std::deque<Beginning> window;  // by rising cost
  std::vector<std::size_t> first_of_last_route(order.size());
  Cost least = 0;
  Cost length = 0;
  Cost load = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    if (at > 0) length += legs.cost(order[at - 1], order[at]);
    const Beginning here{at, least + legs.cost(kDepot, order[at]) - length, load};
    while (!window.empty() && window.back().cost >= here.cost) window.pop_back();
    window.push_back(here);
    load += prepared.needs(order[at]).demand;
    while (load - window.front().load > prepared.capacity()) window.pop_front();
    least = window.front().cost + length + legs.cost(order[at], kDepot);
    first_of_last_route[at] = window.front().first;
  }

  Routes routes;
  for (auto end = order.end(); end != order.begin();) {
    const auto begin =
        order.begin() + static_cast<std::ptrdiff_t>(first_of_last_route[end - order.begin() - 1]);
    routes.emplace_back(begin, end);
    end = begin;
  }
  return routes;
}

}  // namespace Atoll::vrp
