#include "tsp/graph/reduction.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace Atoll::tsp {
namespace {

// The two halves of a split city.
int arrival(int city) { return 2 * city; }
int departure(int city) { return 2 * city + 1; }
bool is_departure(int half) { return half % 2 == 1; }

std::vector<Position> positions_of(const Instance& instance) {
  std::vector<Position> positions(instance.size);
  for (int city = 0; city < instance.size; ++city) {
    positions[city] = {instance.points[city].x, instance.points[city].y,
                       instance.heights.empty() ? 0 : instance.heights[city]};
  }
  return positions;
}

}  // namespace

Reduction::Reduction(const Route& route, int threads)
    : route_(route), graph_{route.metric()}, original_(route.instance().size + int{route.open()}) {
  graph_.metric.dummy_city = route.dummy_city();
  graph_.metric.split_cities = route.directed();
  graph_.cities = static_cast<int>(original_.size()) * (route.directed() ? 2 : 1);
  std::iota(original_.begin(), original_.end(), 0);
  renumbered_ = original_;

  std::optional<KdTree> tree;
  if (graph_.metric.norm != Norm::kMatrix) {
    tree.emplace(positions_of(route.instance()));
    renumber(*tree);
  }
  fix_edges();
  candidates_ = find_candidates(graph_, tree ? &*tree : nullptr, threads);
  graph_.candidates = candidates_.cities.data();
  graph_.candidate_distances = candidates_.distances.data();
}

// Cities that are close in space become close in memory, and the input's order no longer affects the search.
void Reduction::renumber(const KdTree& tree) {
  const bool has_heights = graph_.metric.heights != nullptr;
  for (const KdTree::Site& site : tree.sites()) {
    const auto city = static_cast<int>(points_.size());
    original_[city] = site.original;
    renumbered_[site.original] = city;
    points_.push_back({site.position[0], site.position[1]});
    if (has_heights) heights_.push_back(site.position[2]);
  }
  graph_.metric.points = points_.data();
  if (has_heights) graph_.metric.heights = heights_.data();
}

void Reduction::fix_edges() {
  if (route_.fixed_edges().empty() && !route_.directed()) return;
  fixed_.assign(graph_.cities, {kNoCity, kNoCity});
  // A city's first fixed neighbour sorts high, and `low` stays kNoCity until it has a second.
  const auto fix = [&](int one, int other) {
    fixed_[one] = Neighbours::sorted(fixed_[one].high, other);
    fixed_[other] = Neighbours::sorted(fixed_[other].high, one);
  };
  if (route_.directed()) {
    for (int city = 0; city < unsplit_cities(); ++city) fix(arrival(city), departure(city));
    for (const auto& [from, to] : route_.fixed_edges())
      fix(departure(renumbered_[from]), arrival(renumbered_[to]));
  } else {
    for (const auto& [from, to] : route_.fixed_edges()) fix(renumbered_[from], renumbered_[to]);
  }
  graph_.fixed = fixed_.data();
}

std::vector<int> Reduction::to_graph(const Tour& tour) const {
  std::vector<int> order;
  order.reserve(graph_.cities);
  const auto visit = [&](int city) {
    if (route_.directed()) {
      order.push_back(arrival(renumbered_[city]));
      order.push_back(departure(renumbered_[city]));
    } else {
      order.push_back(renumbered_[city]);
    }
  };
  std::ranges::for_each(tour, visit);
  if (route_.open()) visit(route_.dummy_city());
  return order;
}

Tour Reduction::from_graph(std::vector<int> order) const {
  if (route_.directed()) {
    // Going forwards, an arrival is followed by its own departure, and a departure by another city.
    const bool starts_within_city = order[0] / 2 == order[1] / 2;
    const bool backwards = starts_within_city == is_departure(order[0]);
    if (backwards) std::ranges::reverse(order);
    std::erase_if(order, is_departure);
  }
  for (int& city : order) city = original_[route_.directed() ? city / 2 : city];
  return route_.canonical(std::move(order));
}

}  // namespace Atoll::tsp
