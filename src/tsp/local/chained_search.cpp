#include "tsp/local/chained_search.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace Atoll::tsp {
namespace {

// After a descent under a weight limit, one without follows if the tour is longer by less than so many
// limits.
constexpr int kMaxLimitsToRecover = 3;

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
  const std::optional<DoubleBridge> bridge = draw_double_bridge(graph_, tour_, random);
  if (!bridge) return;
  changed_.clear();
  Cost added = apply(*bridge);
  added -= descend(bridge->weight_limit);
  if (bridge->weight_limit < kForbidden && added / kMaxLimitsToRecover < bridge->weight_limit) {
    for (const int city : changed_) enqueue(city);
    added -= descend();
  }
  if (added <= 0) {
    before_kick_ = tour_;
    return;
  }
  tour_ = before_kick_;
  for (const int city : changed_) search_.refresh(city);
}

void ChainedSearch::enqueue(int city) {
  if (std::exchange(queued_[city], 1) == 0) queue_.push_back(city);
}

Cost ChainedSearch::descend(Cost weight_limit) {
  Cost gain = 0;
  for (std::size_t head = 0; head < queue_.size(); ++head) {
    const int city = queue_[head];
    queued_[city] = 0;
    const std::size_t known = changed_.size();
    gain += search_.improve(city, weight_limit, changed_);
    for (std::size_t i = known; i < changed_.size(); ++i) enqueue(changed_[i]);
  }
  queue_.clear();
  return gain;
}

Cost ChainedSearch::apply(const DoubleBridge& bridge) {
  const std::array<int, 4>& cuts = bridge.cuts;
  // The paths A B C D become A D C B. Each has a first and a last city.
  const auto [a_last, b_last, c_last, d_last] =
      std::array{order()[cuts[0]], order()[cuts[1]], order()[cuts[2]], order()[cuts[3]]};
  const auto [b_first, c_first, d_first, a_first] =
      std::array{tour_.after(cuts[0]), tour_.after(cuts[1]), tour_.after(cuts[2]), tour_.after(cuts[3])};
  const auto length = [&](int one, int other) { return graph_.weight(one, other); };
  Cost added =
      length(a_last, d_first) + length(d_last, c_first) + length(c_last, b_first) + length(b_last, a_first);
  for (const int cut : cuts) added -= length(order()[cut], tour_.after(cut));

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
