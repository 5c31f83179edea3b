// 2-opt local search with candidate lists and don't-look bits, which keeps every fixed edge. The team's lanes
// share the candidates of one city, and the swaps of one reversal.
#pragma once

#include <cstdint>
#include <cstdlib>

#include "kernels/common/arena.hpp"
#include "kernels/common/packed_key.hpp"
#include "kernels/common/team_algorithms.hpp"
#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

// A tour and the cities still to be examined. Every array has an element for each city.
struct TwoOptWorkspace {
  // The most often read come first, since shared memory may not hold them all.
  ATOLL_HD TwoOptWorkspace(Arena& arena, int cities)
      : position(arena.allocate_shared<int>(cities)),
        order(arena.allocate_shared<int>(cities)),
        queued(arena.allocate_shared<std::uint8_t>(cities)),
        queue(arena.allocate_shared<int>(cities)) {}

  int* position;         // the position of each city
  int* order;            // the city at each position
  std::uint8_t* queued;  // whether each city is in the queue: the inverse of its don't-look bit
  int* queue;            // a ring buffer
};

template <class Team>
class TwoOpt {
 public:
  // Moves that would reverse more than `max_reversal` cities are skipped.
  ATOLL_HD TwoOpt(const Team& team, const Graph& graph, const TwoOptWorkspace& workspace, int max_reversal)
      : team_(team), graph_(graph), workspace_(workspace), max_reversal_(max_reversal) {}

  // Improves the workspace's tour. Every city is examined once, and again whenever one of its edges changes.
  // Collective: each lane keeps its own, identical copy of the queue's indices.
  ATOLL_HD void optimise() {
    for (int i = team_.lane(); i < graph_.cities; i += team_.size()) {
      workspace_.queue[i] = workspace_.order[i];
      workspace_.queued[i] = 1;
    }
    team_.sync();
    int tail = 0;
    int head = 0;
    int queue_size = graph_.cities;
    while (queue_size > 0) {
      const int a = workspace_.queue[head];
      const Move move = best_move(a);
      if (move.cost == 0) {
        if (team_.is_leader()) workspace_.queued[a] = 0;
        head = graph_.after(head);
        --queue_size;
        continue;
      }
      const bool forward = high_half(move.key) != 0;
      const int c = low_half(move.key);
      const int b = neighbour(a, forward);
      const int changed[] = {b, c, neighbour(c, forward)};  // and a, which stays at the head of the queue
      const int from = workspace_.position[forward ? b : c];
      const int to = workspace_.position[forward ? c : b];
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
      reverse(from, to);
    }
    team_.sync();
  }

 private:
  // Replaces (a, b) and (c, d) by (a, c) and (b, d), where b follows a and d follows c in one direction.
  struct Move {
    Cost cost;      // the change in the tour's length
    PackedKey key;  // (whether the direction is forward, c); also breaks ties
    ATOLL_HD bool operator<(const Move& other) const {
      return cost < other.cost || (cost == other.cost && key < other.key);
    }
  };

  // The best move in which c is a candidate of a. Its cost is 0 if none shortens the tour.
  ATOLL_HD Move best_move(int a) const {
    Move best{0, -1};
    for (int forward = 0; forward < 2; ++forward) {
      const int b = neighbour(a, forward);
      const Cost ab = graph_.removable_length(a, b);  // 0 rules out every candidate
      for (int rank = team_.lane(); rank < kCandidates; rank += team_.size()) {
        const Cost ac = graph_.candidate_distances[graph_.candidate_slot(a, rank)];
        if (ac >= ab) break;
        const int c = graph_.candidates[graph_.candidate_slot(a, rank)];
        const int d = neighbour(c, forward);
        const int apart = std::abs(workspace_.position[a] - workspace_.position[c]);
        if (graph_.is_fixed(c, d) || std::min(apart, graph_.cities - apart) > max_reversal_) continue;
        const Cost cost = ac + graph_.metric(b, d) - ab - graph_.metric(c, d);
        best = std::min(best, {cost, pack_key(forward, c)});
      }
    }
    return team_min(team_, best);
  }

  // Reverses the cyclic range of positions [from, to], or its complement if that is shorter.
  ATOLL_HD void reverse(int from, int to) {
    const int cities = graph_.cities;
    int length = to - from + 1 + (to < from ? cities : 0);
    if (2 * length > cities) {
      exchange(from, to);
      from = graph_.after(from);
      to = graph_.before(to);
      length = cities - length;
    }
    team_.sync();
    for (int i = team_.lane(); i < length / 2; i += team_.size()) {
      const int left = from + i - (from + i >= cities ? cities : 0);
      const int right = to - i + (to < i ? cities : 0);
      const int city = workspace_.order[left];
      put(workspace_.order[right], left);
      put(city, right);
    }
    team_.sync();
  }

  ATOLL_HD int neighbour(int city, bool forward) const {
    const int position = workspace_.position[city];
    return workspace_.order[forward ? graph_.after(position) : graph_.before(position)];
  }

  ATOLL_HD void put(int city, int position) {
    workspace_.order[position] = city;
    workspace_.position[city] = position;
  }

  Team team_;
  const Graph& graph_;
  TwoOptWorkspace workspace_;
  int max_reversal_;
};

}  // namespace Atoll::tsp
