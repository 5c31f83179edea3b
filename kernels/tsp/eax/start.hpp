// A member of the first generation: a random walk through near cities, taken to a 2-opt optimum.
//
// A uniformly random order would need about n log n moves, each reversing a quarter of the tour. The walk is
// random only locally, which is where EAX needs its variety, and leaves 2-opt a fraction of that work.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/common/arena.hpp"
#include "kernels/common/random.hpp"
#include "kernels/tsp/eax/population.hpp"

namespace Atoll::tsp {

struct StartMemory {
  ATOLL_HD StartMemory(Arena& arena, int cities)
      : position(arena.take_fast<int>(cities)),
        order(arena.take_fast<int>(cities)),
        queued(arena.take_fast<std::uint8_t>(cities)),
        queue(arena.take_fast<int>(cities)) {}

  int* position;
  int* order;
  std::uint8_t* queued;
  int* queue;
};

template <class Team>
class Starter {
 public:
  ATOLL_HD Starter(const Team& team, const Graph& graph, const StartMemory& memory, int population)
      : team_(team),
        graph_(graph),
        memory_(memory),
        spread_(std::min(int{kWidestSpread}, 1 + population / 4)),
        district_(graph.cities > kLargestUndivided ? kDistrict : graph.cities) {}

  ATOLL_HD const int* draw(Random random) {
    walk(random);
    // Where distances are one-way, every 2-opt move would make forbidden edges.
    if (!graph_.metric.split) improve();
    return memory_.order;
  }

 private:
  // A huge tour finishes one district of consecutive cities before it enters the next, and forgoes moves that
  // reverse more than a few districts. Otherwise reversals would take quadratic time.
  static constexpr int kLargestUndivided = 1 << 17;
  static constexpr int kDistrict = 1 << 13;
  static constexpr int kDistrictsReversed = 3;

  // A candidate is set back by up to this many places in its list. A small population cannot put so much
  // variety to use, and is better off with shorter tours.
  static constexpr int kWidestSpread = 12;

  static constexpr int kUnvisited = -1;
  static constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::max();

  // A city, and what speaks against it.
  struct Choice {
    Cost cost;
    std::int64_t what;
    ATOLL_HD bool operator<(const Choice& other) const {
      return cost < other.cost || (cost == other.cost && what < other.what);
    }
  };

  ATOLL_HD void walk(Random& random) {
    for (int city = team_.lane(); city < graph_.cities; city += team_.size())
      memory_.position[city] = kUnvisited;
    team_.sync();
    int city = random.below(district_);
    for (int tries = 0; tries < graph_.cities && !can_enter(city); ++tries) city = graph_.after(city);
    for (int step = 0;; city = next_city(city, (step / district_ + 1) * district_, random.bits())) {
      team_.sync();
      if (team_.leads()) place(city, step);
      team_.sync();
      if (++step == graph_.cities) return;
    }
  }

  // A chain of fixed edges is entered at an end, and then followed.
  ATOLL_HD bool can_enter(int city) const {
    return memory_.position[city] == kUnvisited &&
           (graph_.fixed == nullptr || graph_.fixed[city].low == kNoCity);
  }

  // Prefers cities below the frontier.
  ATOLL_HD int next_city(int city, int frontier, std::uint32_t word) const {
    if (graph_.fixed != nullptr) {
      const Links fixed = graph_.fixed[city];
      if (fixed.low != kNoCity && memory_.position[fixed.low] == kUnvisited) return fixed.low;
      if (fixed.high != kNoCity && memory_.position[fixed.high] == kUnvisited) return fixed.high;
    }
    std::int64_t best = kNone;
    for (int rank = team_.lane(); rank < kCandidates && rank * 256 <= first_of(best); rank += team_.size()) {
      const int other = graph_.candidates[graph_.slot_of(city, rank)];
      const int handicap = static_cast<int>(bits_for(rank, word) >> 24) * spread_;
      if (other < frontier && can_enter(other)) best = std::min(best, pack(rank * 256 + handicap, other));
    }
    best = team_min(team_, best);
    return best != kNone ? second_of(best) : jump_from(city, frontier);
  }

  // The nearest free city among those with close numbers, where numbers say anything about places.
  ATOLL_HD int jump_from(int city, int frontier) const {
    for (int reach = graph_.metric.norm == Norm::kMatrix ? graph_.cities : 128;; reach *= 2) {
      const int end = std::min(std::min(city + reach, frontier), graph_.cities);
      Choice best{kForbidden, kNoCity};
      for (int other = std::max(city - reach, 0) + team_.lane(); other < end; other += team_.size()) {
        if (can_enter(other)) best = std::min(best, {graph_.metric(city, other), other});
      }
      best = team_min(team_, best);
      if (best.what != kNoCity) return static_cast<int>(best.what);
      if (reach >= graph_.cities / 2) frontier = graph_.cities;
    }
  }

  // Looks at each city in turn, and again whenever one of its edges changes.
  ATOLL_HD void improve() {
    for (int i = team_.lane(); i < graph_.cities; i += team_.size()) {
      memory_.queue[i] = memory_.order[i];
      memory_.queued[i] = 1;
    }
    team_.sync();
    int tail = 0;
    for (int head = 0, waiting = graph_.cities; waiting > 0;) {
      const int a = memory_.queue[head];
      const Choice move = best_move(a);
      if (move.cost == 0) {
        if (team_.leads()) memory_.queued[a] = 0;
        head = graph_.after(head);
        --waiting;
        continue;
      }
      const bool forward = first_of(move.what) != 0;
      const int c = second_of(move.what);
      const int touched[] = {neighbour(a, forward), c, neighbour(c, forward)};
      const int from = memory_.position[forward ? touched[0] : c];
      const int to = memory_.position[forward ? c : touched[0]];
      for (const int city : touched) {
        if (memory_.queued[city] != 0) continue;
        team_.sync();
        if (team_.leads()) memory_.queued[memory_.queue[tail] = city] = 1;
        tail = graph_.after(tail);
        ++waiting;
      }
      reverse(from, to);
    }
    team_.sync();
  }

  // Replaces (a, b) and (c, e) by (a, c) and (b, e), where b follows a and e follows c in one direction.
  ATOLL_HD Choice best_move(int a) const {
    Choice best{0, -1};
    for (int forward = 0; forward < 2; ++forward) {
      const int b = neighbour(a, forward);
      const Cost ab = graph_.is_fixed(a, b) ? 0 : graph_.metric(a, b);
      for (int rank = team_.lane(); rank < kCandidates; rank += team_.size()) {
        const Cost ac = graph_.candidate_distances[graph_.slot_of(a, rank)];
        if (ac >= ab) break;
        const int c = graph_.candidates[graph_.slot_of(a, rank)];
        const int e = neighbour(c, forward);
        const int apart = std::abs(memory_.position[a] - memory_.position[c]);
        if (graph_.is_fixed(c, e) || std::min(apart, graph_.cities - apart) > kDistrictsReversed * district_)
          continue;
        best = std::min(best, {ac + graph_.metric(b, e) - ab - graph_.metric(c, e), pack(forward, c)});
      }
    }
    return team_min(team_, best);
  }

  // Reverses the positions from `from` round to `to`, or the rest if that is shorter.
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
      const int low = from + i - (from + i >= cities ? cities : 0);
      const int high = to - i + (to < i ? cities : 0);
      const int city = memory_.order[low];
      place(memory_.order[high], low);
      place(city, high);
    }
    team_.sync();
  }

  ATOLL_HD int neighbour(int city, bool forward) const {
    const int position = memory_.position[city];
    return memory_.order[forward ? graph_.after(position) : graph_.before(position)];
  }

  ATOLL_HD void place(int city, int position) {
    memory_.order[position] = city;
    memory_.position[city] = position;
  }

  Team team_;
  const Graph& graph_;
  StartMemory memory_;
  int spread_;
  int district_;
};

}  // namespace Atoll::tsp
