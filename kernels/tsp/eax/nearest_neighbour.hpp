// A randomised nearest-neighbour tour that contains every fixed edge. The tour grows by one city at a time,
// and the team's lanes share the search for the next.
#pragma once

#include <cstdint>

#include "kernels/common/cancel_flag.hpp"
#include "kernels/common/packed_key.hpp"
#include "kernels/common/random.hpp"
#include "kernels/common/team_algorithms.hpp"
#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

template <class Team>
class NearestNeighbour {
 public:
  // The tour goes to `order` and its inverse to `position`. A random amount below `rank_noise` is added to
  // each candidate's rank.
  ATOLL_HD NearestNeighbour(const Team& team, const Graph& graph, int* order, int* position, int rank_noise)
      : team_(team), graph_(graph), order_(order), position_(position), rank_noise_(rank_noise) {}

  // Returns false if it was cancelled. Collective.
  ATOLL_HD bool build(Random& random, const CancelFlag* cancel) {
    for (int city = team_.lane(); city < graph_.cities; city += team_.size()) position_[city] = kUnvisited;
    team_.sync();
    int city = random.below(graph_.cities);
    for (int tries = 0; tries < graph_.cities && !can_enter(city); ++tries) city = graph_.after(city);

    int visited = 0;
    while (true) {
      team_.sync();
      if (team_.is_leader()) {
        order_[visited] = city;
        position_[city] = visited;
      }
      team_.sync();
      if (++visited == graph_.cities) return true;
      if (is_cancelled_at(team_, cancel, visited)) return false;
      city = next_city(city, random.bits());
    }
  }

 private:
  static constexpr int kUnvisited = -1;
  // Noisy ranks are fixed-point numbers with this many fractional bits.
  static constexpr int kRankFractionBits = 8;
  static constexpr int kRankUnit = 1 << kRankFractionBits;
  // How far on either side of a city's number nearest_unvisited looks first: a few cities for each lane.
  static constexpr int kFirstWindow = 128;

  // A path of fixed edges may be entered only at one of its ends.
  ATOLL_HD bool can_enter(int city) const {
    return position_[city] == kUnvisited && (graph_.fixed == nullptr || graph_.fixed[city].low == kNoCity);
  }

  // Follows a fixed edge if there is one, and otherwise takes the candidate of the lowest noisy rank.
  ATOLL_HD int next_city(int city, std::uint32_t random_word) const {
    if (graph_.fixed != nullptr) {
      const Neighbours fixed = graph_.fixed[city];
      if (fixed.low != kNoCity && position_[fixed.low] == kUnvisited) return fixed.low;
      if (fixed.high != kNoCity && position_[fixed.high] == kUnvisited) return fixed.high;
    }
    PackedKey best = kMaxKey;  // (noisy rank, city)
    // Noise only raises a rank, so the search can stop at the best noisy rank.
    for (int rank = team_.lane(); rank < kCandidates && rank * kRankUnit <= high_half(best);
         rank += team_.size()) {
      const int other = graph_.candidates[graph_.candidate_slot(city, rank)];
      const auto fraction = static_cast<int>(bits_for(rank, random_word) >> (32 - kRankFractionBits));
      const int noisy_rank = rank * kRankUnit + fraction * rank_noise_;
      if (can_enter(other)) best = std::min(best, pack_key(noisy_rank, other));
    }
    best = team_min(team_, best);
    return best != kMaxKey ? low_half(best) : nearest_unvisited(city);
  }

  // The fallback when no candidate can be entered. Close numbers are close in space, so it searches a window
  // of numbers round the city, and doubles it until there is a result. A matrix is searched whole.
  ATOLL_HD int nearest_unvisited(int city) const {
    for (int window = graph_.metric.norm == Norm::kMatrix ? graph_.cities : kFirstWindow;; window *= 2) {
      const int end = std::min(city + window, graph_.cities);
      const int begin = std::max(city - window, 0);
      PricedKey best{kForbidden, kNoCity};
      for (int other = begin + team_.lane(); other < end; other += team_.size()) {
        if (can_enter(other)) best = std::min(best, {graph_.cost(city, other), other});
      }
      best = team_min(team_, best);
      if (best.key != kNoCity) return static_cast<int>(best.key);
    }
  }

  Team team_;
  const Graph& graph_;
  int* order_;
  int* position_;
  int rank_noise_;
};

}  // namespace Atoll::tsp
