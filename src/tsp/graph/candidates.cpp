#include "tsp/graph/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <numeric>
#include <span>

#include "cluster/threads.hpp"
#include "kernels/common/random.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kMaxOrthants = 8;
constexpr int kCitiesPerTask = 64;                         // enough to pay for a finder's buffers
constexpr std::uint32_t kCityHashMultiplier = 0x7FEB352D;  // any odd number with well-mixed bits would do

class CandidateFinder {
 public:
  CandidateFinder(const Graph& graph, const KdTree* tree, int count)
      : graph_(graph), tree_(tree), count_(count) {}

  // Writes one city's list.
  void find(int city, Candidates& candidates) {
    chosen_.clear();
    if (tree_ == nullptr) {
      chosen_.resize(graph_.cities);
      std::iota(chosen_.begin(), chosen_.end(), 0);
    } else if (city != graph_.metric.dummy_city) {
      search_tree(city);
    }
    rank_chosen(city);
    for (int rank = 0; rank < count_; ++rank) {
      const int slot = graph_.candidate_slot(city, rank);
      candidates.cities[slot] = ranked_[rank].city;
      candidates.distances[slot] = ranked_[rank].distance;
    }
  }

 private:
  struct Ranked {
    Cost distance;
    // Differs from list to list. Otherwise, in a matrix of few values, all cities would choose the same few.
    std::uint32_t tie_break;
    int city;
    auto operator<=>(const Ranked&) const = default;
  };

  // An edge cannot be added if it is fixed already, or if both edges of the other city are.
  bool can_add_edge(int city, int other) const {
    if (other == city) return false;
    return graph_.fixed == nullptr || (graph_.fixed[other].low == kNoCity && !graph_.is_fixed(city, other));
  }

  // Leaves exactly count_ entries in ranked_: the nearest usable cities of chosen_, and then padding.
  void rank_chosen(int city) {
    ranked_.clear();
    for (const int other : chosen_) {
      const Cost distance = can_add_edge(city, other) ? graph_.metric(city, other) : kForbidden;
      if (distance < kForbidden)
        ranked_.push_back({distance, bits_for(other, city * kCityHashMultiplier), other});
    }
    const auto kept = std::min<std::size_t>(count_, ranked_.size());
    std::partial_sort(ranked_.begin(), ranked_.begin() + static_cast<int>(kept), ranked_.end());
    ranked_.resize(kept);
    ranked_.resize(count_, {kForbidden, 0, city});
  }

  // Those that divide the space round a city into orthants. A sphere is nearly flat there, so the axis that
  // is closest to its normal is left out.
  std::span<const int> axes_at(const Position& origin) const {
    static constexpr std::array kAxes{0, 1, 2, 0};
    if (graph_.metric.norm != Norm::kSphere)
      return std::span(kAxes).first(graph_.metric.heights != nullptr ? 3 : 2);
    const auto normal =
        std::ranges::max_element(origin, {}, [](double value) { return std::abs(value); }) - origin.begin();
    return std::span(kAxes).subspan((normal + 1) % 3, 2);
  }

  // An orthant's number has a bit for each axis, which is set on the side of the greater coordinates.
  static int orthant_of(const Position& point, const Position& origin, std::span<const int> axes) {
    int orthant = 0;
    for (int bit = 0; bit < std::ssize(axes); ++bit)
      orthant |= int{point[axes[bit]] >= origin[axes[bit]]} << bit;
    return orthant;
  }

  static Box box_of(int orthant, const Position& origin, std::span<const int> axes) {
    Box box;
    for (int bit = 0; bit < std::ssize(axes); ++bit) {
      const int axis = axes[bit];
      if (((orthant >> bit) & 1) != 0) {
        box.low[axis] = origin[axis];
      } else {
        box.high[axis] = std::nextafter(origin[axis], -Box::kInfinity);
      }
    }
    return box;
  }

  void search_tree(int city) {
    const Position& origin = tree_->sites()[city].position;
    const std::span<const int> axes = axes_at(origin);
    const int orthants = 1 << axes.size();
    // A full list has two for each quadrant. A short one leaves room for the nearest overall.
    const int quota = axes.size() == 2 && count_ == kCandidates ? 2 : 1;
    tree_->nearest(city, Box(), count_, nearest_);

    // The nearest cities fill most orthants' quotas. Only the other orthants need searches of their own.
    std::array<int, kMaxOrthants> counts{};
    for (const KdTree::Match& match : nearest_) {
      const int orthant = orthant_of(tree_->sites()[match.site].position, origin, axes);
      if (counts[orthant]++ < quota) choose(match.site);
    }
    for (int orthant = 0; orthant < orthants; ++orthant) {
      if (counts[orthant] >= quota) continue;
      tree_->nearest(city, box_of(orthant, origin, axes), quota, nearest_in_orthant_);
      for (const KdTree::Match& match : nearest_in_orthant_) choose(match.site);
    }
    if (graph_.metric.dummy_city != kNoCity) choose(graph_.metric.dummy_city);
    for (const KdTree::Match& match : nearest_) choose(match.site);
  }

  // Adds a city unless the list is full or has it already.
  void choose(int city) {
    if (std::ssize(chosen_) < count_ && std::ranges::count(chosen_, city) == 0) chosen_.push_back(city);
  }

  const Graph& graph_;
  const KdTree* tree_;
  int count_;
  std::vector<KdTree::Match> nearest_;
  std::vector<KdTree::Match> nearest_in_orthant_;
  std::vector<int> chosen_;
  std::vector<Ranked> ranked_;
};

}  // namespace

Candidates find_candidates(const Graph& graph, const KdTree* tree, int count, int threads) {
  const std::size_t slots = std::size_t(graph.cities) * count;
  Candidates candidates{std::vector<int>(slots), std::vector<Cost>(slots)};
  const int tasks = divide_up(graph.cities, kCitiesPerTask);
  parallel_for(threads, tasks, [&](std::int64_t task, int) {
    CandidateFinder finder(graph, tree, count);
    const Range cities = block_range(graph.cities, tasks, static_cast<int>(task));
    for (int city = cities.begin; city < cities.end; ++city) finder.find(city, candidates);
  });
  return candidates;
}

}  // namespace Atoll::tsp
