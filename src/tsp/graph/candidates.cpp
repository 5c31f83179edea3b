#include "tsp/graph/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "cluster/threads.hpp"
#include "kernels/common/random.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kByDirection = 8;  // two a quadrant, or one an octant
constexpr int kCitiesPerTask = 64;

class Finder {
 public:
  Finder(const Graph& graph, const KdTree* tree) : graph_(graph), tree_(tree) {}

  void find(int city, Candidates& candidates) {
    chosen_.clear();
    if (tree_ == nullptr) {
      chosen_.resize(graph_.cities);
      std::iota(chosen_.begin(), chosen_.end(), 0);
    } else if (city != graph_.metric.hub) {
      search_tree(city);
    }
    ranked_.clear();
    for (const int other : chosen_) {
      const bool taken =
          graph_.fixed != nullptr && (graph_.fixed[other].low != kNoCity || graph_.is_fixed(city, other));
      const Cost distance = other == city || taken ? kForbidden : graph_.metric(city, other);
      // Ties fall differently for each city, or in a matrix of few values all would choose the same.
      if (distance < kForbidden) ranked_.emplace_back(distance, bits_for(other, city * 0x7FEB352DU), other);
    }
    const auto kept = std::min<std::size_t>(kCandidates, ranked_.size());
    std::partial_sort(ranked_.begin(), ranked_.begin() + static_cast<int>(kept), ranked_.end());
    ranked_.resize(kept);
    ranked_.resize(kCandidates, {kForbidden, 0, city});
    for (int rank = 0; rank < kCandidates; ++rank) {
      const int slot = graph_.slot_of(city, rank);
      std::tie(candidates.distances[slot], std::ignore, candidates.cities[slot]) = ranked_[rank];
    }
  }

 private:
  void search_tree(int city) {
    const int axes = graph_.metric.heights != nullptr ? 3 : 2;
    const int quota = kByDirection >> axes;
    const Position& from = tree_->sites()[city].position;
    tree_->nearest(city, {}, kCandidates, nearest_);

    std::array<int, kByDirection> served{};
    for (const KdTree::Found& near : nearest_) {
      int direction = 0;
      for (int axis = 0; axis < axes; ++axis)
        direction |= int{tree_->sites()[near.site].position[axis] >= from[axis]} << axis;
      if (served[direction]++ < quota) choose(near.site);
    }
    for (int direction = 0; direction < 1 << axes; ++direction) {
      if (served[direction] >= quota) continue;
      Box box;
      for (int axis = 0; axis < axes; ++axis) {
        if ((direction >> axis & 1) != 0) {
          box.low[axis] = from[axis];
        } else {
          box.high[axis] = std::nextafter(from[axis], -Box::kFar);
        }
      }
      tree_->nearest(city, box, quota, farther_);
      for (const KdTree::Found& far : farther_) choose(far.site);
    }
    if (graph_.metric.hub != kNoCity) choose(graph_.metric.hub);
    for (const KdTree::Found& near : nearest_) choose(near.site);
  }

  void choose(int city) {
    if (chosen_.size() < kCandidates && std::ranges::count(chosen_, city) == 0) chosen_.push_back(city);
  }

  const Graph& graph_;
  const KdTree* tree_;
  std::vector<KdTree::Found> nearest_;
  std::vector<KdTree::Found> farther_;
  std::vector<int> chosen_;
  std::vector<std::tuple<Cost, std::uint32_t, int>> ranked_;
};

}  // namespace

Candidates find_candidates(const Graph& graph, const KdTree* tree, int threads) {
  const std::size_t slots = std::size_t(graph.cities) * kCandidates;
  Candidates candidates{std::vector<int>(slots), std::vector<Cost>(slots)};
  const int tasks = divide_up(graph.cities, kCitiesPerTask);
  parallel_for(threads, tasks, [&](std::int64_t task, int) {
    Finder finder(graph, tree);
    const Range share = block_range(graph.cities, tasks, static_cast<int>(task));
    for (int city = share.begin; city < share.end; ++city) finder.find(city, candidates);
  });
  return candidates;
}

}  // namespace Atoll::tsp
