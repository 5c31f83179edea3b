#include "tsp/local/greedy.hpp"

#include <algorithm>
#include <compare>
#include <numeric>

namespace Atoll::tsp {
namespace {

struct WeightedEdge {
  Cost length;
  int one;
  int other;
  auto operator<=>(const WeightedEdge&) const = default;
};

// Paths that cover the cities. At first each city is one.
class PathCover {
 public:
  explicit PathCover(int cities) : neighbours_(cities, {kNoCity, kNoCity}), far_end_(cities) {
    std::iota(far_end_.begin(), far_end_.end(), 0);
  }

  bool is_end(int city) const { return neighbours_[city].low == kNoCity; }

  // Adds the edge if it joins the ends of two paths.
  void try_join(int one, int other) {
    if (!is_end(one) || !is_end(other) || far_end_[one] == other) return;
    neighbours_[one] = Neighbours::sorted(neighbours_[one].high, other);
    neighbours_[other] = Neighbours::sorted(neighbours_[other].high, one);
    const int first = far_end_[one];
    const int last = far_end_[other];
    far_end_[first] = last;
    far_end_[last] = first;
  }

  void append_path(int end, std::vector<int>& order) const {
    for (int city = end, previous = kNoCity; city != kNoCity;) {
      order.push_back(city);
      const Neighbours beside = neighbours_[city];
      const int next = beside.low == previous ? beside.high : beside.low;
      previous = city;
      city = next;
    }
  }

 private:
  std::vector<Neighbours> neighbours_;
  std::vector<int> far_end_;  // for the ends of paths only
};

std::vector<WeightedEdge> sorted_candidate_edges(const Graph& graph) {
  std::vector<WeightedEdge> edges;
  for (int city = 0; city < graph.cities; ++city) {
    for (int rank = 0; rank < kCandidateGroup; ++rank) {
      const int slot = graph.candidate_slot(city, rank);
      const int other = graph.candidates[slot];
      // The dummy city's edges would come first, and end the route at any two cities.
      if (other == city || other == graph.metric.dummy_city) continue;
      const int* const theirs = graph.candidate_group(other, 0);
      const bool is_listed_twice = std::count(theirs, theirs + kCandidateGroup, city) > 0;
      if (city < other || !is_listed_twice) edges.push_back({graph.candidate_distances[slot], city, other});
    }
  }
  std::ranges::sort(edges);
  return edges;
}

}  // namespace

std::vector<int> greedy_tour(const Graph& graph) {
  PathCover paths(graph.cities);
  for (int city = 0; graph.fixed != nullptr && city < graph.cities; ++city) {
    for (const int other : {graph.fixed[city].low, graph.fixed[city].high}) {
      if (other > city) paths.try_join(city, other);
    }
  }
  for (const WeightedEdge& edge : sorted_candidate_edges(graph)) paths.try_join(edge.one, edge.other);

  std::vector<int> ends;
  for (int city = 0; city < graph.cities; ++city) {
    if (paths.is_end(city)) ends.push_back(city);
  }
  std::vector<int> order;
  order.reserve(graph.cities);
  // Beginning at the dummy city's path keeps it from being the nearest at once.
  for (int entry = ends.back();;) {
    paths.append_path(entry, order);
    std::erase_if(ends, [&](int end) { return end == entry || end == order.back(); });
    if (ends.empty()) return order;
    entry = std::ranges::min(ends, {}, [&](int end) { return graph.metric(order.back(), end); });
  }
}

}  // namespace Atoll::tsp
