#include "tsp/graph/reduction.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace Atoll::tsp {
namespace {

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
    : route_(route), graph_{route.metric()}, city_of_(route.instance().size + int{route.open()}) {
  graph_.metric.hub = route.hub();
  graph_.metric.split = route.directed();
  graph_.cities = static_cast<int>(city_of_.size()) * (route.directed() ? 2 : 1);
  std::iota(city_of_.begin(), city_of_.end(), 0);
  place_of_ = city_of_;

  std::optional<KdTree> tree;
  if (graph_.metric.norm != Norm::kMatrix) renumber(tree.emplace(positions_of(route.instance())));
  fix_edges();
  candidates_ = find_candidates(graph_, tree ? &*tree : nullptr, threads);
  graph_.candidates = candidates_.cities.data();
  graph_.candidate_distances = candidates_.distances.data();
}

// Neighbours in space become neighbours in memory, and the file's order can influence nothing.
void Reduction::renumber(const KdTree& tree) {
  const bool spatial = graph_.metric.heights != nullptr;
  for (const KdTree::Site& site : tree.sites()) {
    const auto place = static_cast<int>(points_.size());
    city_of_[place] = site.original;
    place_of_[site.original] = place;
    points_.push_back({site.position[0], site.position[1]});
    if (spatial) heights_.push_back(site.position[2]);
  }
  graph_.metric.points = points_.data();
  if (spatial) graph_.metric.heights = heights_.data();
}

void Reduction::fix_edges() {
  if (route_.fixed_edges().empty() && !route_.directed()) return;
  fixed_.assign(graph_.cities, {kNoCity, kNoCity});
  const auto fix = [&](int one, int other) {
    fixed_[one] = Links::of(fixed_[one].high, other);
    fixed_[other] = Links::of(fixed_[other].high, one);
  };
  for (int city = 0; route_.directed() && city < graph_.cities; city += 2) fix(city, city + 1);
  for (const auto& [from, to] : route_.fixed_edges()) {
    route_.directed() ? fix(2 * place_of_[from] + 1, 2 * place_of_[to]) : fix(place_of_[from], place_of_[to]);
  }
  graph_.fixed = fixed_.data();
}

std::vector<int> Reduction::to_graph(const Tour& tour) const {
  std::vector<int> order;
  order.reserve(graph_.cities);
  const auto visit = [&](int city) {
    order.push_back(route_.directed() ? 2 * place_of_[city] : place_of_[city]);
    if (route_.directed()) order.push_back(order.back() + 1);
  };
  std::ranges::for_each(tour, visit);
  if (route_.open()) visit(route_.hub());
  return order;
}

Tour Reduction::from_graph(std::vector<int> order) const {
  if (route_.directed()) {
    const bool backwards = (order[1] == (order[0] ^ 1)) != (order[0] % 2 == 0);
    if (backwards) std::ranges::reverse(order);
    std::erase_if(order, [](int city) { return city % 2 == 1; });
  }
  for (int& city : order) city = city_of_[route_.directed() ? city / 2 : city];
  return route_.present(std::move(order));
}

}  // namespace Atoll::tsp
