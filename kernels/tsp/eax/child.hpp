// A child is never a copy of parent A, but a short list of cuts in A's order and of how their ends are
// rejoined. Building one costs time in proportion to its cuts, and many can be built from one parent at once.
#pragma once

#include "kernels/tsp/eax/cycles.hpp"

namespace Atoll::tsp {

// Cut k removes the edge from position[k] to the next. Its ends are 2k, the city before it, and 2k + 1, the
// city after. Segment k is the stretch of A that ends at cut k.
struct Cut {
  int mates[2];  // the end that each end is now joined to
  int previous;  // cuts in A's order
  int next;
  int subtour;  // that the segment lies in
  // There are fewer subtours than cuts, so subtour k keeps its facts here too.
  int subtour_size;
  int subtour_segment;
};

struct ChildMemory {
  int* positions = nullptr;
  Cut* cuts = nullptr;
  int capacity = 0;

  // One of `parts` equal parts.
  ATOLL_HD ChildMemory part(int index, int parts) const {
    return {positions + capacity / parts * index, cuts + capacity / parts * index, capacity / parts};
  }
};

// The cycles whose edges of B replace their edges of A.
struct CycleSet {
  const int* members;
  int count;
};

// Where an edge of A lies, as twice its position, plus one if `city` is the later of its two cities.
ATOLL_HD int locate(const Graph& graph, const Layout& a, int city, int other) {
  const int position = a.position[city];
  const int others = a.position[other];
  return others == graph.after(position) ? 2 * position : 2 * others + 1;
}

template <class Team>
class Child {
 public:
  ATOLL_HD Child(const Team& lanes, const Graph& problem, const Layout& parent)
      : team(lanes), graph(problem), a(parent) {}

  // Applies the cycles, which may leave several subtours. Returns false if the memory could not hold both
  // that and their merging; one cut for each city is always enough.
  ATOLL_HD bool assemble(const ChildMemory& memory, const Cycles& cycles, CycleSet set) {
    positions_ = memory.positions;
    cuts_ = memory.cuts;
    exchanged = 0;
    for (int i = 0; i < set.count; ++i) exchanged += cycles.edges_in(set.members[i]);
    if (std::min(exchanged + 1, graph.cities) > memory.capacity) return false;
    make_cuts(cycles, set);
    join_ends(cycles, set);
    subtours = team.share(team.leads() ? label_subtours() : 0);
    return std::min(cut_count + 2 * (subtours - 1), graph.cities) <= memory.capacity;
  }

  ATOLL_HD Cut& cut(int index) const { return cuts_[index]; }
  ATOLL_HD int& mate(int end) const { return cuts_[end >> 1].mates[end & 1]; }
  ATOLL_HD int position_of(int end) const {
    return (end & 1) == 0 ? positions_[end >> 1] : graph.after(positions_[end >> 1]);
  }
  ATOLL_HD int first_in(int segment) const { return graph.after(positions_[cuts_[segment].previous]); }
  ATOLL_HD int last_in(int segment) const { return positions_[segment]; }
  ATOLL_HD int end_of(int segment, bool upper) const {
    return upper ? 2 * segment : 2 * cuts_[segment].previous + 1;
  }

  // The first cuts are numbered in A's order. Later ones are found by walking back from them.
  ATOLL_HD int segment_at(int position) const {
    int segment = first_not_below(positions_, sorted_count_, position);
    for (int earlier = cuts_[segment].previous; earlier >= sorted_count_ && positions_[earlier] >= position;
         earlier = cuts_[earlier].previous) {
      segment = earlier;
    }
    return segment;
  }

  // The child's city next to a position, on its upper or lower side.
  ATOLL_HD int neighbour(int position, int segment, bool upper) const {
    const bool at_end = position == (upper ? last_in(segment) : first_in(segment));
    return a.order[at_end ? position_of(mate(end_of(segment, upper))) : upper ? position + 1 : position - 1];
  }

  // Goes round a subtour, calling visit(segment, whether it is passed in A's direction).
  template <class Visit>
  ATOLL_HD void walk(int first_segment, Visit visit) const {
    const int start = end_of(first_segment, false);
    int entry = start;
    do {
      const bool forward = (entry & 1) != 0;
      const int segment = forward ? cuts_[entry >> 1].next : entry >> 1;
      visit(segment, forward);
      entry = mate(end_of(segment, forward));
    } while (entry != start);
  }

  // The end on one side of a position, made by a harmless cut if there is none yet. For one lane only.
  ATOLL_HD int open_end(int position, bool upper) {
    const int segment = segment_at(position);
    if (position == (upper ? last_in(segment) : first_in(segment))) return end_of(segment, upper);
    const int added = cut_count++;
    positions_[added] = upper ? position : position - 1;
    cuts_[added].previous = cuts_[segment].previous;
    cuts_[added].next = segment;
    cuts_[added].subtour = cuts_[segment].subtour;
    cuts_[cuts_[segment].previous].next = added;
    cuts_[segment].previous = added;
    join(2 * added, 2 * added + 1);
    return upper ? 2 * added : 2 * added + 1;
  }

  ATOLL_HD void join(int end, int other) const {
    mate(end) = other;
    mate(other) = end;
  }

  Team team;
  const Graph& graph;
  Layout a;
  int exchanged = 0;  // edges of A that the cycles removed
  int cut_count = 0;
  int subtours = 0;  // that the cycles left
  Cost gain = 0;
  Cost longest_new_leg = 0;

 private:
  static constexpr int kUnlabelled = -1;

  // Calls visit(the cycle's cities, their number, an edge's index in them, its index in the set) for A's
  // edges.
  template <class Visit>
  ATOLL_HD void for_each_edge(const Cycles& cycles, CycleSet set, Visit visit) const {
    for (int i = 0, passed = 0; i < set.count; ++i) {
      const int* const cities = cycles.cities + cycles.starts[set.members[i]];
      const int edges = cycles.edges_in(set.members[i]);
      for (int edge = team.lane(); edge < edges; edge += team.size())
        visit(cities, 2 * edges, 2 * edge, passed + edge);
      passed += edges;
    }
  }

  ATOLL_HD void make_cuts(const Cycles& cycles, CycleSet set) {
    team.sync();
    for_each_edge(cycles, set, [&](const int* cities, int /*length*/, int at, int index) {
      positions_[index] = locate(graph, a, cities[at], cities[at + 1]) / 2;
    });
    team_sort(team, positions_, exchanged);
    // A harmless cut at the end of A's order keeps every segment from wrapping round.
    sorted_count_ = cut_count = exchanged + int{positions_[exchanged - 1] != graph.cities - 1};
    for (int index = team.lane(); index < cut_count; index += team.size()) {
      if (index == exchanged) positions_[index] = graph.cities - 1;
      cuts_[index] = {{2 * index + 1, 2 * index},
                      (index == 0 ? cut_count : index) - 1,
                      index + 1 == cut_count ? 0 : index + 1,
                      kUnlabelled,
                      0,
                      0};
    }
    team.sync();
  }

  ATOLL_HD void join_ends(const Cycles& cycles, CycleSet set) {
    struct Totals {
      Cost gain;
      Cost longest;
    };
    const auto end_at = [&](int city, int other) {
      const int place = locate(graph, a, city, other);
      return 2 * first_not_below(positions_, sorted_count_, place / 2) + place % 2;
    };
    Totals totals{0, 0};
    for_each_edge(cycles, set, [&](const int* cities, int length, int at, int /*index*/) {
      const int next = at + 2 == length ? 0 : at + 2;
      join(end_at(cities[at + 1], cities[at]), end_at(cities[next], cities[next + 1]));
      const Cost added = graph.metric(cities[at + 1], cities[next]);
      totals = {totals.gain + graph.metric(cities[at], cities[at + 1]) - added,
                std::max(totals.longest, added)};
    });
    totals = team.reduce(totals, [](Totals x, Totals y) {
      return Totals{x.gain + y.gain, std::max(x.longest, y.longest)};
    });
    gain = totals.gain;
    longest_new_leg = totals.longest;
  }

  ATOLL_HD int label_subtours() const {
    int count = 0;
    for (int first = 0; first < cut_count; ++first) {
      if (cuts_[first].subtour != kUnlabelled) continue;
      int size = 0;
      walk(first, [&](int segment, bool /*forward*/) {
        cuts_[segment].subtour = count;
        size += last_in(segment) - first_in(segment) + 1;
      });
      cuts_[count].subtour_size = size;
      cuts_[count++].subtour_segment = first;
    }
    return count;
  }

  int* positions_ = nullptr;
  Cut* cuts_ = nullptr;
  int sorted_count_ = 0;
};

}  // namespace Atoll::tsp
