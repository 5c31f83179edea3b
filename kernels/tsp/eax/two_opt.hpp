// 2-opt local search with candidate lists and don't-look bits, which keeps every fixed edge. The team's lanes
// share the candidates of one city, and the swaps of one reversal.
#pragma once

#include <cstdint>

#include "kernels/common/arena.hpp"
#include "kernels/common/cancel_flag.hpp"
#include "kernels/common/packed_key.hpp"
#include "kernels/common/team_algorithms.hpp"
#include "kernels/tsp/eax/graph.hpp"
#include "kernels/tsp/eax/two_level_tour.hpp"

namespace Atoll::tsp {

// A tour and the cities still to be examined.
struct TwoOptWorkspace {
  // The most often read come first, since shared memory may not hold them all.
  ATOLL_HD TwoOptWorkspace(Arena& arena, int cities)
      : pieces(arena, cities),
        position(arena.allocate_shared<int>(cities)),
        order(arena.allocate_shared<int>(cities)),
        queued(arena.allocate_shared<std::uint8_t>(cities)),
        queue(arena.allocate_shared<int>(cities)) {}

  TourPieces pieces;
  int* position;         // the position of each city
  int* order;            // the city at each position
  std::uint8_t* queued;  // whether each city is in the queue: the inverse of its don't-look bit
  int* queue;            // a ring buffer
};

template <class Team>
class TwoOpt {
 public:
  // Collective.
  ATOLL_HD TwoOpt(const Team& team, const Graph& graph, const TwoOptWorkspace& workspace)
      : team_(team),
        graph_(graph),
        workspace_(workspace),
        tour_(team, graph.cities, workspace.order, workspace.position, workspace.pieces) {}

  // Improves the workspace's tour. Every city is examined once, and again whenever one of its edges changes.
  // Returns false if it was cancelled. Collective: each lane keeps its own, identical copy of the queue's
  // indices.
  ATOLL_HD bool optimise(const CancelFlag* cancel) {
    for (int i = team_.lane(); i < graph_.cities; i += team_.size()) {
      workspace_.queue[i] = workspace_.order[i];
      workspace_.queued[i] = 1;
    }
    team_.sync();
    int tail = 0;
    int head = 0;
    int queue_size = graph_.cities;
    for (unsigned step = 1; queue_size > 0; ++step) {
      if (is_cancelled_at(team_, cancel, step)) return false;
      const int a = workspace_.queue[head];
      const PricedKey move = best_move(a);
      if (move.cost == 0) {
        if (team_.is_leader()) workspace_.queued[a] = 0;
        head = graph_.after(head);
        --queue_size;
        continue;
      }
      const bool forward = high_half(move.key) != 0;
      const int c = low_half(move.key);
      const int b = tour_.neighbour(a, forward);
      const int changed[] = {b, c,
                             tour_.neighbour(c, forward)};  // and a, which stays at the head of the queue
      for (const int city : changed) {
        if (workspace_.queued[city] != 0) continue;
        team_.sync();
        if (team_.is_leader()) {
          workspace_.queue[tail] = city;
          workspace_.queued[city] = 1;
        }
        tail = graph_.after(tail);
        ++queue_size;
      }
      tour_.reverse(forward ? b : c, forward ? c : b);
    }
    team_.sync();
    tour_.flatten();
    return true;
  }

 private:
  // A move replaces (a, b) and (c, d) by (a, c) and (b, d), where b follows a and d follows c in one
  // direction. Its key is (whether that is forward, c). Returns the best in which c is a candidate of a. Its
  // cost is 0 if none shortens the tour.
  ATOLL_HD PricedKey best_move(int a) const {
    PricedKey best{0, -1};
    // Several lanes take both directions at once.
    const int directions = std::min(team_.size(), 2);
    for (int forward = team_.lane() % 2; forward < 2; forward += directions) {
      const int b = tour_.neighbour(a, forward);
      const Cost ab = graph_.removable_length(a, b);  // 0 rules out every candidate
      ATOLL_NO_UNROLL
      for (int rank = team_.lane() / 2; rank < kCandidates; rank += team_.size() / directions) {
        const Cost ac = graph_.candidate_distances[graph_.candidate_slot(a, rank)];
        const int c = graph_.candidates[graph_.candidate_slot(a, rank)];
        if (ac >= ab) break;
        const int d = tour_.neighbour(c, forward);
        if (graph_.is_fixed(c, d)) continue;
        const Cost cost = ac + graph_.cost(b, d) - ab - graph_.cost(c, d);
        best = std::min(best, {cost, pack_key(forward, c)});
      }
    }
    return team_min(team_, best);
  }

  Team team_;
  const Graph& graph_;
  TwoOptWorkspace workspace_;
  TwoLevelTour<Team> tour_;
};

}  // namespace Atoll::tsp
