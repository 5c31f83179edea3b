#include "tsp/local/double_bridge.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace Atoll::tsp {
namespace {

// A local kick begins at the longest of 1, 2, 4, ... random edges. Long edges gain most, but the rest need
// kicks too.
constexpr int kTournamentSizes = 7;

// From one of a local kick's edges to the next.
struct Walk {
  int steps;
  int compared_steps;  // the last ones, among whose cities' edges the longest is chosen
};
// Small kicks cross the ties of lattices. Large ones remove needless long edges that lie close together.
constexpr std::array<Walk, 2> kWalks{{{30, 1}, {60, 12}}};

// One kick in so many takes two of the longest edges, however far apart. It has to scan the tour.
constexpr int kKicksPerDistantKick = 16;
// It draws one among so many of them, and the other among the few that are cheapest to exchange with it.
constexpr std::array kLongestEdges{8, 16, 32};
constexpr int kCheapestPartners = 6;

// An edge is known by the position before it.
class BridgeDrawer {
 public:
  BridgeDrawer(const SearchGraph& graph, const ReversibleTour& tour, Random& random)
      : graph_(graph), tour_(tour), random_(random) {}

  // The other three edges are found by a random walk over the candidates, so that they lie close together.
  DoubleBridge local() {
    DoubleBridge bridge;
    std::array<int, 4>& cuts = bridge.cuts;
    cuts[0] = tournament_edge();
    int city = from(cuts[0]);
    if (is_dummy(city) || (random_.below(2) != 0 && !is_dummy(to(cuts[0])))) city = to(cuts[0]);
    const Walk walk = kWalks[random_.below(kWalks.size())];
    for (std::size_t cut = 1; cut < cuts.size(); ++cut)
      cuts[cut] = walk_to_edge(city, walk, std::span(cuts).first(cut));
    return bridge;
  }

  // Edges that cross a gap between clusters or rows can only go in pairs. Exchanging two leaves a longer edge
  // on each side of the gap, which a descent over short candidates can absorb among the cities there.
  std::optional<DoubleBridge> distant() {
    std::vector<int> edges = longest_edges(kLongestEdges[random_.below(kLongestEdges.size())]);
    std::swap(edges[random_.below(static_cast<int>(edges.size()))], edges.back());
    const int one = edges.back();
    edges.pop_back();
    std::ranges::sort(edges, {}, [&](int edge) { return std::pair(exchange_cost(one, edge), edge); });
    const int other = edges[random_.below(std::min(static_cast<int>(edges.size()), kCheapestPartners))];

    const auto [cost, third, fourth] = cheapest_merge(std::min(one, other), std::max(one, other));
    if (cost >= std::midpoint(weight(one), weight(other))) return std::nullopt;
    return DoubleBridge{{one, other, third, fourth}, std::min(weight(one), weight(other))};
  }

  bool is_fixed(int edge) const { return graph_.is_fixed(from(edge), to(edge)); }

 private:
  int from(int edge) const { return tour_.order()[edge]; }
  int to(int edge) const { return tour_.after(edge); }
  Cost weight(int edge) const { return graph_.removable_weight(from(edge), to(edge)); }

  // Edges are compared by how much longer they are than their cities' shortest.
  Cost excess(int edge) const {
    const auto shortest_at = [&](int city) {
      return graph_.candidate_distances[graph_.candidate_slot(city, 0)];
    };
    return weight(edge) - std::midpoint(shortest_at(from(edge)), shortest_at(to(edge)));
  }

  // Of the exchange that reverses nothing, and so splits a cycle in two or merges two.
  Cost exchange_cost(int one, int other) const {
    return graph_.weight(from(one), to(other)) + graph_.weight(from(other), to(one)) - weight(one) -
           weight(other);
  }

  // The dummy city is near every other, so a walk through it would not stay close.
  bool is_dummy(int city) const {
    return city >> int{graph_.metric.split_cities} == graph_.metric.dummy_city;
  }

  int tournament_edge() {
    std::pair<Cost, int> best{std::numeric_limits<Cost>::min(), 0};
    for (int draws = 1 << random_.below(kTournamentSizes); draws > 0; --draws) {
      const int edge = random_.below(graph_.cities);
      if (const Cost value = excess(edge); value > best.first) best = {value, edge};
    }
    return best.second;
  }

  // Moves `city` on by a random walk, and returns a long edge near its end. That is one of those `taken` only
  // if there was no other that may be removed.
  int walk_to_edge(int& city, Walk walk, std::span<const int> taken) {
    const std::uint32_t word = random_.bits();
    std::pair<Cost, int> longest{-1, taken.front()};
    for (int step = 0; step < walk.steps; ++step) {
      const int other = graph_.candidate_group(city, 0)[(bits_for(step, word) >> 16) % kCandidateGroup];
      if (!is_dummy(other)) city = other;
      if (step < walk.steps - walk.compared_steps) continue;
      for (const int edge : {tour_.position(city), graph_.before(tour_.position(city))}) {
        if (is_fixed(edge) || std::ranges::count(taken, edge) > 0) continue;
        if (const Cost value = weight(edge); value > longest.first) longest = {value, edge};
      }
    }
    return longest.second;
  }

  std::vector<int> longest_edges(int count) const {
    std::vector<std::pair<Cost, int>> ranked(graph_.cities);
    for (int edge = 0; edge < graph_.cities; ++edge) ranked[edge] = {-excess(edge), edge};
    std::vector<int> edges(std::min(count, graph_.cities));
    std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(edges));
    for (std::size_t rank = 0; rank < edges.size(); ++rank) edges[rank] = ranked[rank].second;
    return edges;
  }

  // The exchange of these two edges leaves two subtours. Returns the cost and the edges of the exchange that
  // merges them most cheaply, by the candidates of the smaller one.
  std::tuple<Cost, int, int> cheapest_merge(int low, int high) const {
    const bool scans_inside = 2 * (high - low) < graph_.cities;
    const auto [first, last] = scans_inside ? std::pair(low, high) : std::pair(high, low);
    const auto is_in_larger = [&](int edge) {
      return scans_inside ? edge < low || high < edge : low < edge && edge < high;
    };
    std::tuple<Cost, int, int> best{kForbidden, low, high};
    for (int edge = graph_.after(first); edge != last; edge = graph_.after(edge)) {
      if (is_fixed(edge)) continue;
      for (const int candidate : std::span(graph_.candidate_group(from(edge), 0), kCandidateGroup)) {
        const int other = graph_.before(tour_.position(candidate));
        if (is_in_larger(other) && !is_fixed(other))
          best = std::min(best, {exchange_cost(edge, other), edge, other});
      }
    }
    return best;
  }

  const SearchGraph& graph_;
  const ReversibleTour& tour_;
  Random& random_;
};

}  // namespace

std::optional<DoubleBridge> draw_double_bridge(const SearchGraph& graph, const ReversibleTour& tour,
                                               Random& random) {
  BridgeDrawer drawer(graph, tour, random);
  const bool is_distant = random.below(kKicksPerDistantKick) == 0 && graph.cities >= 4;
  std::optional<DoubleBridge> bridge = is_distant ? drawer.distant() : drawer.local();
  if (!bridge) return std::nullopt;
  std::ranges::sort(bridge->cuts);
  const bool is_valid = std::ranges::adjacent_find(bridge->cuts) == bridge->cuts.end() &&
                        std::ranges::none_of(bridge->cuts, [&](int edge) { return drawer.is_fixed(edge); });
  return is_valid ? bridge : std::nullopt;
}

}  // namespace Atoll::tsp
