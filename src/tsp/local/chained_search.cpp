#include "tsp/local/chained_search.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

namespace Atoll::tsp {
namespace {

// A kick begins at the longest of 1, 2, 4, ... random edges. Long edges gain most, but the rest need kicks
// too.
constexpr int kTournamentSizes = 7;

}  // namespace

ChainedSearch::ChainedSearch(const SearchGraph& graph, std::vector<int> order)
    : graph_(graph),
      tour_(std::move(order)),
      before_kick_(tour_),
      search_(graph, tour_),
      queued_(graph.cities) {}

void ChainedSearch::descend_from_all() {
  for (int city = 0; city < graph_.cities; ++city) enqueue(city);
  descend();
  before_kick_ = tour_;
}

void ChainedSearch::descend_from_long_edges() {
  for (int position = 0; position < graph_.cities; ++position) {
    const int city = order()[position];
    const int next = tour_.after(position);
    const auto farthest = [&](int from) {
      return graph_.candidate_distances[graph_.candidate_slot(from, kCandidateGroup - 1)];
    };
    if (graph_.removable_weight(city, next) < std::min(farthest(city), farthest(next))) continue;
    enqueue(city);
    enqueue(next);
  }
  descend();
  before_kick_ = tour_;
}

void ChainedSearch::kick(Random& random) {
  changed_.clear();
  const std::optional<Cost> added = double_bridge(random);
  if (!added) return;
  if (descend() >= *added) {
    before_kick_ = tour_;
    return;
  }
  tour_ = before_kick_;
  for (const int city : changed_) search_.refresh(city);
}

void ChainedSearch::enqueue(int city) {
  if (std::exchange(queued_[city], 1) == 0) queue_.push_back(city);
}

Cost ChainedSearch::descend() {
  Cost gain = 0;
  for (std::size_t head = 0; head < queue_.size(); ++head) {
    const int city = queue_[head];
    queued_[city] = 0;
    const std::size_t known = changed_.size();
    gain += search_.improve(city, changed_);
    for (std::size_t i = known; i < changed_.size(); ++i) enqueue(changed_[i]);
  }
  queue_.clear();
  return gain;
}

// Edges are compared by how much longer they are than their cities' shortest.
int ChainedSearch::draw_long_edge(Random& random) const {
  const auto shortest_at = [&](int city) {
    return graph_.candidate_distances[graph_.candidate_slot(city, 0)];
  };
  std::pair<Cost, int> best{std::numeric_limits<Cost>::min(), 0};
  for (int draws = 1 << random.below(kTournamentSizes); draws > 0; --draws) {
    const int position = random.below(graph_.cities);
    const int city = order()[position];
    const int next = tour_.after(position);
    const Cost excess =
        graph_.removable_weight(city, next) - std::midpoint(shortest_at(city), shortest_at(next));
    if (excess > best.first) best = {excess, position};
  }
  return best.second;
}

// The dummy city is near every other, so a walk through it would not stay close.
bool ChainedSearch::is_dummy(int city) const {
  return city >> int{graph_.metric.split_cities} == graph_.metric.dummy_city;
}

int ChainedSearch::walk_to_edge(int& city, Walk walk, std::span<const int> taken, Random& random) const {
  const std::uint32_t word = random.bits();
  std::pair<Cost, int> longest{-1, taken.front()};
  for (int step = 0; step < walk.steps; ++step) {
    const int other = graph_.candidate_group(city, 0)[(bits_for(step, word) >> 16) % kCandidateGroup];
    if (!is_dummy(other)) city = other;
    if (step < walk.steps - walk.compared_steps) continue;
    for (const int position : {tour_.position(city), graph_.before(tour_.position(city))}) {
      const int from = order()[position];
      const int to = tour_.after(position);
      if (graph_.is_fixed(from, to) || std::ranges::count(taken, position) > 0) continue;
      if (const Cost weight = graph_.weight(from, to); weight > longest.first) longest = {weight, position};
    }
  }
  return longest.second;
}

// The other three edges are found by a random walk over the candidates, so that they lie close together.
std::optional<Cost> ChainedSearch::double_bridge(Random& random) {
  std::array<int, 4> cuts{};  // each the position before an edge
  cuts[0] = draw_long_edge(random);
  int city = order()[cuts[0]];
  const int next = tour_.after(cuts[0]);
  if (is_dummy(city) || (random.below(2) != 0 && !is_dummy(next))) city = next;
  // Small kicks cross the ties of lattices. Large ones remove needless long edges, which lie close together.
  constexpr std::array<Walk, 2> kWalks{{{30, 1}, {60, 12}}};
  const Walk walk = kWalks[random.below(kWalks.size())];
  for (std::size_t cut = 1; cut < cuts.size(); ++cut)
    cuts[cut] = walk_to_edge(city, walk, std::span(cuts).first(cut), random);
  std::ranges::sort(cuts);
  if (std::ranges::adjacent_find(cuts) != cuts.end()) return std::nullopt;

  // The paths A B C D become A D C B. Each has a first and a last city.
  const auto [a_last, b_last, c_last, d_last] =
      std::array{order()[cuts[0]], order()[cuts[1]], order()[cuts[2]], order()[cuts[3]]};
  const auto [b_first, c_first, d_first, a_first] =
      std::array{tour_.after(cuts[0]), tour_.after(cuts[1]), tour_.after(cuts[2]), tour_.after(cuts[3])};
  const auto length = [&](int one, int other) { return graph_.weight(one, other); };
  Cost added =
      length(a_last, d_first) + length(d_last, c_first) + length(c_last, b_first) + length(b_last, a_first);
  for (const int cut : cuts) {
    if (graph_.is_fixed(order()[cut], tour_.after(cut))) return std::nullopt;
    added -= length(order()[cut], tour_.after(cut));
  }

  tour_.apply({a_last, b_first, d_last, a_first});
  tour_.apply({a_last, d_last, d_first, c_last});
  tour_.apply({d_last, c_last, c_first, b_last});
  tour_.apply({c_last, b_last, b_first, a_first});
  for (const int end : {a_last, b_first, b_last, c_first, c_last, d_first, d_last, a_first}) {
    search_.refresh(end);
    changed_.push_back(end);
    enqueue(end);
  }
  return added;
}

}  // namespace Atoll::tsp
