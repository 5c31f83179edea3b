#include "tsp/graph/candidates.hpp"

#include <algorithm>
#include <compare>
#include <numeric>
#include <optional>
#include <span>

#include "cluster/threads.hpp"
#include "kernels/common/random.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kCitiesPerTask = 64;                         // enough to pay for a finder's buffers
constexpr std::uint32_t kCityHashMultiplier = 0x7FEB352D;  // any odd number with well-mixed bits would do

class CandidateFinder {
 public:
  CandidateFinder(const Graph& graph, const geo::KdTree* tree, int count) : graph_(graph), count_(count) {
    if (tree != nullptr) {
      finder_.emplace(graph.metric, *tree);
    } else {
      all_cities_.resize(graph.cities);
      std::iota(all_cities_.begin(), all_cities_.end(), 0);
    }
  }

  // Writes one city's list.
  void find(int city, Candidates& candidates) {
    rank(city, choices_for(city));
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

  std::span<const int> choices_for(int city) {
    if (!finder_) return all_cities_;
    if (city == graph_.metric.dummy_city) return {};
    // A full list has two for each quadrant. A short one leaves room for the nearest overall.
    return finder_->find(city, count_, count_ == kCandidates ? 2 : 1, graph_.metric.dummy_city);
  }

  // An edge cannot be added if it is fixed already, or if both edges of the other city are.
  bool can_add_edge(int city, int other) const {
    if (other == city) return false;
    return graph_.fixed == nullptr || (graph_.fixed[other].low == kNoCity && !graph_.is_fixed(city, other));
  }

  // Leaves exactly count_ entries in ranked_: the nearest usable choices, and then padding.
  void rank(int city, std::span<const int> choices) {
    ranked_.clear();
    for (const int other : choices) {
      const Cost distance = can_add_edge(city, other) ? graph_.metric(city, other) : kForbidden;
      if (distance < kForbidden)
        ranked_.push_back({distance, bits_for(other, city * kCityHashMultiplier), other});
    }
    const auto kept = std::min<std::size_t>(count_, ranked_.size());
    std::partial_sort(ranked_.begin(), ranked_.begin() + static_cast<int>(kept), ranked_.end());
    ranked_.resize(kept);
    ranked_.resize(count_, {kForbidden, 0, city});
  }

  const Graph& graph_;

  int count_;
  std::optional<geo::NeighbourFinder> finder_;
  std::vector<int> all_cities_;  // in its place
  std::vector<Ranked> ranked_;
};

}  // namespace

Candidates find_candidates(const Graph& graph, const geo::KdTree* tree, int count, int threads) {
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
