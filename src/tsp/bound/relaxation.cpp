#include "tsp/bound/relaxation.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace Atoll::tsp::bound {
namespace {

// No edge costs more than this.
Cost cost_ceiling(const Metric& metric) {
  if (metric.norm == Norm::kMatrix) return static_cast<Cost>(metric.max_cost) + 1;
  Cost farthest = 0;
  for (int city = 1; city < metric.size; ++city) farthest = std::max(farthest, metric(0, city));
  return 2 * (farthest + 1);  // by the triangle inequality, with room for rounding
}

}  // namespace

Relaxation::Relaxation(const TourSpec& spec)
    : metric_(spec.metric()), cities_(spec.instance().size - int{!spec.open()}), root_is_dummy_(spec.open()) {
  const auto headroom = static_cast<std::uint64_t>(max_penalty() / cost_ceiling(metric_));
  precision_ = static_cast<Cost>(std::bit_floor(headroom | 1));
  metric_.split_cities = spec.directed();
  const std::vector<int> renumbered = renumber(spec.instance());
  root_costs_.resize(nodes());
  for (int node = 0; node < nodes(); ++node) root_costs_[node] = root_cost(node);
  fix_edges(spec, renumbered);
}

// Returns each city's new number.
std::vector<int> Relaxation::renumber(const Instance& instance) {
  std::vector<int> renumbered(cities_ + 1);
  std::iota(renumbered.begin(), renumbered.end(), 0);
  if (instance.norm == Norm::kMatrix) return renumbered;

  const bool has_heights = !instance.heights.empty();
  std::vector<geo::Position> positions(cities_);
  for (int city = 0; city < cities_; ++city) {
    positions[city] = {instance.points[city].x, instance.points[city].y,
                       has_heights ? instance.heights[city] : 0};
  }
  kd_tree_.emplace(positions);
  points_ = instance.points;
  heights_ = instance.heights;
  for (int city = 0; city < cities_; ++city) {
    const int original = kd_tree_->sites()[city].original;
    renumbered[original] = city;
    points_[city] = instance.points[original];
    if (has_heights) heights_[city] = instance.heights[original];
  }
  metric_.points = points_.data();
  if (has_heights) metric_.heights = heights_.data();
  return renumbered;
}

Penalties Relaxation::by_route_city(const Penalties& penalties) const {
  Penalties ordered(nodes() + sides());
  for (int node = 0; node < nodes(); ++node) {
    if (is_free(node)) ordered[kd_tree_ ? kd_tree_->sites()[node].original : node] = penalties[node];
  }
  return ordered;
}

Cost Relaxation::root_cost(int node) const {
  const int root_node = nodes() + (sides() - 1 - node % sides());
  return root_is_dummy_ ? 0 : edge(node, root_node).cost;
}

void Relaxation::fix_edges(const TourSpec& spec, const std::vector<int>& renumbered) {
  const int tour_degree = 2 / sides();
  fixed_excess_.assign(nodes(), -tour_degree);
  std::fill_n(root_edges_.begin(), sides(), tour_degree);
  for (const auto& [from, to] : spec.fixed_edges()) {
    const int departure = renumbered[from] * sides() + sides() - 1;
    const int arrival = renumbered[to] * sides();
    const auto [node, other] = std::minmax(departure, arrival);
    ++fixed_excess_[node];
    if (other >= nodes()) {
      fixed_cost_ += std::exchange(root_costs_[node], kForbidden);
      --root_edges_[node % sides()];
    } else {
      ++fixed_excess_[other];
      fixed_cost_ += edge(node, other).cost;
      fixed_edges_.emplace_back(node, other);
    }
  }
}

Penalties Relaxation::zero_penalties() const {
  Penalties penalties(nodes());
  for (int node = 0; node < nodes(); ++node) penalties[node] = is_free(node) ? 0 : kForbidden;
  return penalties;
}

DisjointSets Relaxation::fixed_paths() const {
  DisjointSets paths(cities_);
  for (const auto& [from, to] : fixed_edges_) paths.unite(city_of(from), city_of(to));
  return paths;
}

void Relaxation::complete(const Edges& tree, const Penalties& penalties, OneTree& result) const {
  result.bound = fixed_cost_;
  result.excess = fixed_excess_;
  for (const CostedEdge& edge : tree) {
    result.bound += edge.cost;
    ++result.excess[edge.from];
    ++result.excess[edge.to];
  }
  for (int side = 0; side < sides(); ++side) {
    // The two lightest edges, each as its weight and its node.
    std::array<std::pair<Cost, int>, 2> lightest{{{kForbidden, kNoCity}, {kForbidden, kNoCity}}};
    for (int node = side; node < nodes(); node += sides()) {
      const Cost weight = root_costs_[node] + penalties[node];
      if (weight >= lightest[1].first) continue;
      lightest[1] = {weight, node};
      if (lightest[1] < lightest[0]) std::swap(lightest[0], lightest[1]);
    }
    for (int rank = 0; rank < root_edges_[side]; ++rank) {
      result.bound += root_costs_[lightest[rank].second];
      ++result.excess[lightest[rank].second];
    }
  }
  for (int node = 0; node < nodes(); ++node) result.bound += penalties[node] * result.excess[node];
}

}  // namespace Atoll::tsp::bound
