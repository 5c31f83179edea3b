// A child of parent A, stored as cuts in A's order and the new edges between their ends. A is only read, so
// many children can be built from it at once, each in time that depends on its cuts and not on the cities.
//
//   position     0  1  2 | 3  4  5  6 | 7  8 |      Cut k removes the edge after one position of A.
//   cut                  0            1      2      Segment k is the path of A that ends at cut k.
//   segment      ---0---   ----1-----   -2--        End 2k is the city before cut k, and end 2k + 1
//   end          5     0   1        2   3  4        the city after it.
//
// Each end has a mate, the end to which the child joins it. A cut whose two ends are each other's mates is
// neutral: it divides a segment but changes no edge. "Forward" is the direction of A's order.
#pragma once

#include <limits>

#include "kernels/tsp/eax/ab_cycles.hpp"
#include "kernels/tsp/eax/population.hpp"

namespace Atoll::tsp {

// An element of a SegmentList (segment_list.hpp).
struct ListedSegment {
  unsigned segment : 31;
  unsigned forward : 1;  // whether the traversal goes forward through it
  int end;               // the count of its numbers and those of the segments before it
};

// Element k describes cut k, segment k, subtour k and element k of the child's SegmentList. There are never
// more subtours than cuts.
struct Cut {
  // The size of a subtour that was merged into another, so that it is never the smallest again.
  static constexpr int kMerged = std::numeric_limits<int>::max();

  int mates[2];         // of the ends 2k and 2k + 1
  int previous;         // the cut before this one in A's order, cyclically
  int next;             // the cut after it
  int subtour;          // the subtour that contains segment k
  int subtour_size;     // the number of cities in subtour k
  int subtour_segment;  // one segment of subtour k
  ListedSegment listed;
};

// Room for `capacity` cuts.
struct ChildStorage {
  int* positions = nullptr;  // of the city before each cut; apart from `cuts`, for sorting and searching
  Cut* cuts = nullptr;
  int capacity = 0;

  // One of `parts` equal parts.
  ATOLL_HD ChildStorage part(int index, int parts) const {
    const int size = capacity / parts;
    return {positions + size * index, cuts + size * index, size};
  }
};

// Finds `city`'s end of the A-edge (city, other). Returns 2p if the edge leads from position p to the next
// and the city is at p, and 2p + 1 if the city is at the next.
ATOLL_HD int locate_edge_end(const Graph& graph, const ArrayTour& a, int city, int other) {
  const int position = a.position[city];
  const int other_position = a.position[other];
  return other_position == graph.after(position) ? 2 * position : 2 * other_position + 1;
}

// The position from which the A-edge (city, other) leads forward.
ATOLL_HD int locate_edge(const Graph& graph, const ArrayTour& a, int city, int other) {
  return locate_edge_end(graph, a, city, other) / 2;
}

// Each lane has a Child of its own, with equal fields, over the team's storage. Only apply_e_set is
// collective; any lane may call the functions that read.
template <class Team>
class Child {
 public:
  ATOLL_HD Child(const Team& child_team, const Graph& child_graph, const ArrayTour& parent_a)
      : team(child_team), graph(child_graph), a(parent_a) {}

  // Makes this the intermediate solution: A without the E-set's A-edges and with its B-edges, which may fall
  // into several subtours. Returns false if the storage is too small for that or for merging the subtours.
  ATOLL_HD bool apply_e_set(const ChildStorage& storage, const AbCycles& cycles, ESet e_set) {
    positions_ = storage.positions;
    cuts_ = storage.cuts;
    e_set_edges = 0;
    ATOLL_NO_UNROLL
    for (int i = 0; i < e_set.count; ++i) e_set_edges += cycles.a_edges_in(e_set.cycles[i]);
    if (std::min(e_set_edges + 1, graph.cities) > storage.capacity) return false;
    remove_a_edges(cycles, e_set);
    add_b_edges(cycles, e_set);
    subtours = team.broadcast(team.is_leader() ? label_subtours() : 0);
    // Each merge makes up to two more cuts.
    return std::min(cut_count + 2 * (subtours - 1), graph.cities) <= storage.capacity;
  }

  ATOLL_HD Cut& cut(int index) const { return cuts_[index]; }
  ATOLL_HD int& mate(int end) const { return cuts_[end >> 1].mates[end & 1]; }
  ATOLL_HD int position_of(int end) const {
    const int position = positions_[end >> 1] + (end & 1);
    return position == graph.cities ? 0 : position;
  }
  ATOLL_HD int first_position(int segment) const { return graph.after(positions_[cuts_[segment].previous]); }
  ATOLL_HD int last_position(int segment) const { return positions_[segment]; }
  ATOLL_HD bool is_end(int position, int segment) const {
    return is_end(position, segment, false) | is_end(position, segment, true);
  }
  // The end at a segment's last position if `forward`, and otherwise at its first.
  ATOLL_HD int end_of(int segment, bool forward) const {
    return forward ? 2 * segment : 2 * cuts_[segment].previous + 1;
  }

  // The E-set's cuts are sorted, and found by binary search. The cuts that merging adds are found by walking
  // back from them.
  ATOLL_HD int segment_at(int position) const {
    int segment = lower_bound_index(positions_, sorted_count_, position);
    int earlier = cuts_[segment].previous;
    ATOLL_NO_UNROLL
    while (earlier >= sorted_count_ && positions_[earlier] >= position) {
      segment = earlier;
      earlier = cuts_[earlier].previous;
    }
    return segment;
  }

  // The child's neighbour, on one side, of the city at a position. `segment` must contain the position.
  ATOLL_HD int neighbour(int position, int segment, bool forward) const {
    // Both are computed, since a branch would keep a GPU from overlapping the loads of several calls.
    const int across_cut = position_of(mate(end_of(segment, forward)));
    const int within_segment = forward ? position + 1 : position - 1;
    return a.order[is_end(position, segment, forward) ? across_cut : within_segment];
  }

  // Goes once round a subtour, beginning forward through `first_segment`. Calls visit(segment, whether it is
  // traversed forward, its number of cities).
  template <class Visit>
  ATOLL_HD void for_each_segment(int first_segment, Visit visit) const {
    const int start = end_of(first_segment, false);
    int entry = start;
    do {
      // All loads precede the visit, whose stores would otherwise keep them from overlapping.
      const bool forward = (entry & 1) != 0;
      const int near_cut = entry >> 1;
      const int far_cut = forward ? cuts_[near_cut].next : cuts_[near_cut].previous;
      const int segment = forward ? far_cut : near_cut;
      const int first = graph.after(positions_[forward ? near_cut : far_cut]);
      const int length = positions_[segment] - first + 1;
      entry = cuts_[far_cut].mates[forward ? 0 : 1];
      visit(segment, forward, length);
    } while (entry != start);
  }

  // Returns the end on one side of a position in a segment, after making a neutral cut if there is none
  // there. For one lane only, which must then broadcast cut_count.
  ATOLL_HD int make_end(int position, int segment, bool forward) {
    if (is_end(position, segment, forward)) return end_of(segment, forward);
    const int added = cut_count++;
    positions_[added] = forward ? position : position - 1;
    cuts_[added].previous = cuts_[segment].previous;
    cuts_[added].next = segment;
    cuts_[added].subtour = cuts_[segment].subtour;
    cuts_[cuts_[segment].previous].next = added;
    cuts_[segment].previous = added;
    join(2 * added, 2 * added + 1);
    return forward ? 2 * added : 2 * added + 1;
  }

  // Makes two ends each other's mates. Lanes may join different ends at the same time.
  ATOLL_HD void join(int end, int other) const {
    mate(end) = other;
    mate(other) = end;
  }

  Team team;
  const Graph& graph;
  ArrayTour a;
  int e_set_edges = 0;  // the A-edges that the E-set removed
  int cut_count = 0;
  int subtours = 0;           // of the intermediate solution; merging leaves this as it is
  Cost gain = 0;              // A's length minus the child's
  Cost longest_new_edge = 0;  // at least the length of every edge that the child has and A lacks

 private:
  static constexpr int kUnlabelled = -1;

  ATOLL_HD bool is_end(int position, int segment, bool forward) const {
    return position == (forward ? last_position(segment) : first_position(segment));
  }

  // Divides the E-set's A-edges among the lanes. Calls visit(cities, length, at, index) for the edge
  // (cities[at], cities[at + 1]) of a cycle of `length` cities; `index` numbers the edges of the whole E-set.
  template <class Visit>
  ATOLL_HD void for_each_a_edge(const AbCycles& cycles, ESet e_set, Visit visit) const {
    int taken = 0;  // of the E-set's cycles, the last of which holds the edges [first, end)
    int first = 0;
    int end = 0;
    int offset = 0;
    ATOLL_NO_UNROLL
    for (int index = team.lane(); index < e_set_edges; index += team.size()) {
      while (index >= end) {
        const int cycle = e_set.cycles[taken++];
        offset = cycles.offsets[cycle];
        first = end;
        end += cycles.a_edges_in(cycle);
      }
      visit(cycles.cities + offset, 2 * (end - first), 2 * (index - first), index);
    }
  }

  // Makes a cut at each A-edge of the E-set. The cuts are sorted, and neutral until add_b_edges.
  ATOLL_HD void remove_a_edges(const AbCycles& cycles, ESet e_set) {
    team.sync();
    for_each_a_edge(cycles, e_set, [&](const int* cities, int /*length*/, int at, int index) {
      positions_[index] = locate_edge(graph, a, cities[at], cities[at + 1]);
    });
    team_sort(team, positions_, e_set_edges);
    // There is always a cut after A's last position, so that no segment wraps round.
    const bool needs_last_cut = positions_[e_set_edges - 1] != graph.cities - 1;
    cut_count = e_set_edges + int{needs_last_cut};
    sorted_count_ = cut_count;
    ATOLL_NO_UNROLL
    for (int index = team.lane(); index < cut_count; index += team.size()) {
      if (index == e_set_edges) positions_[index] = graph.cities - 1;
      const int previous = (index == 0 ? cut_count : index) - 1;
      const int next = index + 1 == cut_count ? 0 : index + 1;
      cuts_[index] = {{2 * index + 1, 2 * index}, previous, next, kUnlabelled, 0, 0, {}};
    }
    team.sync();
  }

  // Joins the ends along the E-set's B-edges, and sets gain and longest_new_edge.
  ATOLL_HD void add_b_edges(const AbCycles& cycles, ESet e_set) {
    // The end that the removal of (city, other) left at `city`.
    const auto end_at = [&](int city, int other) {
      const int edge_end = locate_edge_end(graph, a, city, other);
      return 2 * lower_bound_index(positions_, sorted_count_, edge_end / 2) + edge_end % 2;
    };
    Cost gained = 0;
    Cost longest = 0;
    for_each_a_edge(cycles, e_set, [&](const int* cities, int length, int at, int /*index*/) {
      // A B-edge leads from the second city of this A-edge to the first city of the next.
      const int next = at + 2 == length ? 0 : at + 2;
      join(end_at(cities[at + 1], cities[at]), end_at(cities[next], cities[next + 1]));
      const Cost added = graph.cost(cities[at + 1], cities[next]);
      const Cost removed = graph.cost(cities[at], cities[at + 1]);
      gained += removed - added;
      longest = std::max(longest, added);
    });
    gain = team_sum(team, gained);
    longest_new_edge = -team_min(team, -longest);
  }

  // Fills in the subtour fields of the cuts, and returns the number of subtours. For one lane only.
  ATOLL_HD int label_subtours() const {
    int count = 0;
    for (int first = 0; first < cut_count; ++first) {
      if (cuts_[first].subtour != kUnlabelled) continue;
      int size = 0;
      for_each_segment(first, [&](int segment, bool /*forward*/, int length) {
        cuts_[segment].subtour = count;
        size += length;
      });
      cuts_[count].subtour_size = size;
      cuts_[count].subtour_segment = first;
      ++count;
    }
    return count;
  }

  int* positions_ = nullptr;
  Cut* cuts_ = nullptr;
  int sorted_count_ = 0;  // the cuts that apply_e_set made
};

}  // namespace Atoll::tsp
