#include "tsp/graph/candidate_graph.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace Atoll::tsp {
namespace {

// The two halves of a split city.
int arrival(int city) { return 2 * city; }
int departure(int city) { return 2 * city + 1; }
bool is_departure(int half) { return half % 2 == 1; }

}  // namespace

std::vector<Neighbours> fixed_neighbours(int cities, const std::vector<Edge>& fixed_edges) {
  std::vector<Neighbours> fixed(fixed_edges.empty() ? 0 : cities, {kNoCity, kNoCity});
  // A city's first fixed neighbour sorts high, and `low` stays kNoCity until it has a second.
  for (const auto& [one, other] : fixed_edges) {
    fixed[one] = Neighbours::sorted(fixed[one].high, other);
    fixed[other] = Neighbours::sorted(fixed[other].high, one);
  }
  return fixed;
}

CandidateGraph::CandidateGraph(const Metric& metric, const std::vector<Edge>& fixed_edges, int candidates,
                               int threads)
    : graph_{metric} {
  std::vector<geo::Position> positions(metric.norm == Norm::kMatrix ? 0 : metric.size);
  for (int city = 0; city < std::ssize(positions); ++city) positions[city] = geo::position_of(metric, city);
  build(positions, fixed_edges, candidates, threads);
}

CandidateGraph::CandidateGraph(const Metric& whole, const std::vector<int>& cities,
                               const std::vector<Edge>& fixed_edges, int candidates, int threads)
    : graph_{whole} {
  const bool has_dummy = cities.back() == whole.dummy_city;
  std::vector<geo::Position> positions(cities.size() - int{has_dummy});
  for (std::size_t at = 0; at < positions.size(); ++at) positions[at] = geo::position_of(whole, cities[at]);
  graph_.metric.size = static_cast<int>(positions.size());
  graph_.metric.dummy_city = has_dummy ? graph_.metric.size : kNoCity;
  build(positions, fixed_edges, candidates, threads);
}

void CandidateGraph::build(const std::vector<geo::Position>& positions, const std::vector<Edge>& fixed_edges,
                           int candidates, int threads) {
  original_.resize(graph_.metric.size + int{graph_.metric.dummy_city != kNoCity});
  std::iota(original_.begin(), original_.end(), 0);
  renumbered_ = original_;
  graph_.cities = unsplit_cities() * (graph_.metric.split_cities ? 2 : 1);

  std::optional<geo::KdTree> tree;
  if (!positions.empty()) renumber(tree.emplace(positions));
  fix_edges(fixed_edges);
  candidates_ = find_candidates(graph_, tree ? &*tree : nullptr, candidates, threads);
  graph_.candidates = candidates_.cities.data();
  graph_.candidate_distances = candidates_.distances.data();
}

// Cities that are close in space become close in memory, and the input's order no longer affects the search.
void CandidateGraph::renumber(const geo::KdTree& tree) {
  const bool has_heights = graph_.metric.heights != nullptr;
  for (const geo::KdTree::Site& site : tree.sites()) {
    const auto city = static_cast<int>(points_.size());
    original_[city] = site.original;
    renumbered_[site.original] = city;
    points_.push_back({site.position[0], site.position[1]});
    if (has_heights) heights_.push_back(site.position[2]);
  }
  graph_.metric.points = points_.data();
  if (has_heights) graph_.metric.heights = heights_.data();
}

void CandidateGraph::fix_edges(const std::vector<Edge>& fixed_edges) {
  const bool split = graph_.metric.split_cities;
  std::vector<Edge> edges;
  for (int city = 0; split && city < unsplit_cities(); ++city)
    edges.emplace_back(arrival(city), departure(city));
  for (const Edge& edge : fixed_edges) {
    const int from = renumbered_[edge.first];
    const int to = renumbered_[edge.second];
    edges.emplace_back(split ? departure(from) : from, split ? arrival(to) : to);
  }
  fixed_ = fixed_neighbours(graph_.cities, edges);
  if (!fixed_.empty()) graph_.fixed = fixed_.data();
}

std::vector<int> CandidateGraph::to_graph(const std::vector<int>& cycle) const {
  std::vector<int> order;
  order.reserve(graph_.cities);
  for (const int city : cycle) {
    if (graph_.metric.split_cities) {
      order.push_back(arrival(renumbered_[city]));
      order.push_back(departure(renumbered_[city]));
    } else {
      order.push_back(renumbered_[city]);
    }
  }
  return order;
}

std::vector<int> CandidateGraph::from_graph(std::vector<int> order) const {
  const bool split = graph_.metric.split_cities;
  if (split) {
    // Going forwards, an arrival is followed by its own departure, and a departure by another city.
    const bool starts_within_city = order[0] / 2 == order[1] / 2;
    const bool backwards = starts_within_city == is_departure(order[0]);
    if (backwards) std::ranges::reverse(order);
    std::erase_if(order, is_departure);
  }
  for (int& city : order) city = original_[split ? city / 2 : city];
  return order;
}

}  // namespace Atoll::tsp
