// Merges the subtours of an intermediate solution into one tour. The smallest subtour is joined to another by
// the cheapest 2-opt move that removes (a, b) inside it and (c, d) outside it, and adds (a, c) and (b, d),
// where c is a candidate of a. That is repeated until one tour is left.
//
// Moves are compared as if (b, d) were at least as long as (a, c). Little is lost, since a move with a
// shorter (b, d) is also met from b. In return the cost has a lower bound, 2 |ac| - |ab| - |cd|, which
// rejects most candidates before any distance is computed.
#pragma once

#include <limits>

#include "kernels/tsp/eax/candidate_spans.hpp"
#include "kernels/tsp/eax/child.hpp"

namespace Atoll::tsp {

template <class Team>
class SubtourMerger {
 public:
  ATOLL_HD SubtourMerger(Child<Team>& child, const CandidateSpan* spans) : child_(child), spans_(spans) {}

  // Returns whether the child became one tour that is shorter than A. The child is abandoned once a merge
  // would cost its whole gain: such children are expensive to finish and seldom win. Collective.
  ATOLL_HD bool merge_all() {
    for (int remaining = child_.subtours; remaining > 1; --remaining) {
      subtour_ = smallest_subtour();
      best_ = {child_.gain - 1, kNoneOutside};
      search_candidates(0, kCandidateGroup);
      if (best_.edges == kNoneOutside) search_candidates(kCandidateGroup, kCandidates);
      if (best_.edges == kNoneOutside) search_removed_edges();
      if (best_.edges >= kAllTooExpensive) return false;
      apply_best_move();
    }
    return child_.gain > 0;
  }

 private:
  // The size of a subtour that was merged into another, so that it is never the smallest again.
  static constexpr int kMerged = std::numeric_limits<int>::max();

  // Values of Move::edges while there is no move. They compare above every real one, so a minimum over the
  // lanes prefers a move to kAllTooExpensive, and that to kNoneOutside.
  static constexpr PackedKey kNoneOutside = kMaxKey;          // no c outside the subtour has been seen
  static constexpr PackedKey kAllTooExpensive = kMaxKey - 1;  // some have, but no move is cheap enough

  struct Move {
    Cost cost;
    PackedKey edges;  // the edge_code of (a, b) and that of (c, d); also breaks ties
    ATOLL_HD bool operator<(const Move& other) const {
      return cost < other.cost || (cost == other.cost && edges < other.edges);
    }
  };

  // Names an edge of the child by the position of one of its cities and its side: 0 backward, 1 forward.
  ATOLL_HD static int edge_code(int position, int side) { return 2 * position + side; }
  ATOLL_HD static int position_in(int code) { return code / 2; }
  ATOLL_HD static bool is_forward(int code) { return code % 2 != 0; }

  // One lane's part in the search of a segment.
  struct LaneWork {
    int first_offset;         // of its first city in the segment
    int stride;               // from each of its cities to the next
    unsigned candidate_mask;  // the candidates of a group that it examines
  };

  // A long segment gives each lane its own cities. A short one would leave most lanes idle, so 4 or 8
  // adjacent lanes take the same city, and each examines every 4th or 8th of its candidates.
  ATOLL_HD LaneWork divide_among_lanes(int first, int last) const {
    static_assert(kCandidateGroup == 8, "the masks have a bit for each candidate of a group");
    constexpr unsigned kEveryCandidate = 0b1111'1111;
    constexpr unsigned kEveryFourth = 0b0001'0001;
    constexpr unsigned kEveryEighth = 0b0000'0001;

    const int lanes = child_.team.size();
    const int lane = child_.team.lane();
    if (lanes == 1) return {0, 1, kEveryCandidate};
    if (8 * (last - first) < lanes) return {lane / 8, lanes / 8, kEveryEighth << (lane % 8)};
    if (4 * (last - first) < lanes) return {lane / 4, lanes / 4, kEveryFourth << (lane % 4)};
    return {lane, lanes, kEveryCandidate};
  }

  ATOLL_HD int smallest_subtour() const {
    PackedKey smallest = pack_key(kMerged, 0);  // (size, subtour)
    for (int index = child_.team.lane(); index < child_.subtours; index += child_.team.size()) {
      smallest = std::min(smallest, pack_key(child_.cut(index).subtour_size, index));
    }
    return low_half(team_min(child_.team, smallest));
  }

  // Tries every city of the subtour as a, with its candidates of the ranks [first_rank, end_rank) as c.
  ATOLL_HD void search_candidates(int first_rank, int end_rank) {
    child_.for_each_segment(child_.cut(subtour_).subtour_segment, [&](int segment, bool /*forward*/) {
      for (int rank = first_rank; rank < end_rank; rank += kCandidateGroup) search_segment(segment, rank);
    });
    best_ = team_min(child_.team, best_);
  }

  // The same for one segment and one group of candidates. Updates only this lane's best move.
  ATOLL_HD void search_segment(int segment, int first_rank) {
    const Graph& graph = child_.graph;
    const ArrayTour& parent = child_.a;
    const int first = child_.first_position(segment);
    const int last = child_.last_position(segment);
    const LaneWork work = divide_among_lanes(first, last);

    for (int position = first + work.first_offset; position <= last; position += work.stride) {
      // Spans cover the first group only. The tests are joined by & to make one branch of them.
      const CandidateSpan span = spans_[position];
      if ((first_rank == 0) & (span.first >= first) & (span.last <= last)) continue;

      const int a = parent.order[position];
      const int first_slot = graph.candidate_slot(a, first_rank);
      unsigned pending = candidates_outside(first_slot, first, last) & work.candidate_mask;
      if (pending == 0) continue;

      // Only a city at a segment's end can have an edge that A lacks.
      const bool at_end = position == first || position == last;
      const Cost max_ab = std::max(parent.longest_edge[a], at_end ? child_.longest_new_edge : 0);
      for (; pending != 0; pending &= pending - 1) {
        const int slot = first_slot + lowest_set_bit(pending);
        const int c = graph.candidates[slot];
        const Cost ac = graph.candidate_distances[slot];
        try_moves(position, segment, c, ac, 2 * ac - max_ab);
      }
    }
  }

  // A bit for each candidate of a group whose position is outside [first, last].
  ATOLL_HD unsigned candidates_outside(int first_slot, int first, int last) const {
    unsigned outside = 0;
    for (int i = 0; i < kCandidateGroup; ++i) {
      const int position = child_.a.position[child_.graph.candidates[first_slot + i]];
      // A position below `first` wraps round, so one comparison tests both limits.
      const auto offset = static_cast<unsigned>(position - first);
      outside |= unsigned{offset > static_cast<unsigned>(last - first)} << i;
    }
    return outside;
  }

  // The fallback when no candidate is outside the subtour. A is one tour, so some edge that was removed from
  // it leaves the subtour, and can serve as (a, c).
  ATOLL_HD void search_removed_edges() {
    for (int end = child_.team.lane(); end < 2 * child_.cut_count; end += child_.team.size()) {
      const int position = child_.position_of(end);
      const int segment = child_.segment_at(position);
      if (child_.cut(segment).subtour != subtour_) continue;
      const int c = child_.a.order[child_.position_of(end ^ 1)];  // across the cut
      const Cost ac = child_.graph.metric(child_.a.order[position], c);
      try_moves(position, segment, c, ac, -kForbidden);
    }
    best_ = team_min(child_.team, best_);
  }

  // Tries the four moves that add (a, c), if c is outside the subtour. None of them may cost less than
  // `bound` - |cd|. Updates only this lane's best move.
  ATOLL_HD void try_moves(int a_position, int a_segment, int c, Cost ac, Cost bound) {
    const Graph& graph = child_.graph;
    const Cost longest_at_c = child_.a.longest_edge[c];  // in A
    // The bound saves the search for c's segment, but only once some c is known to be outside.
    if (best_.edges != kNoneOutside) {
      const Cost max_cd = std::max(longest_at_c, child_.longest_new_edge);
      if (bound - max_cd > best_.cost) return;
    }
    const int c_position = child_.a.position[c];
    const int c_segment = child_.segment_at(c_position);
    if (child_.cut(c_segment).subtour == subtour_) return;
    best_.edges = std::min(best_.edges, PackedKey{kAllTooExpensive});
    // Inside a segment c still has both its edges of A, which tightens the bound.
    const bool c_at_end =
        c_position == child_.first_position(c_segment) || c_position == child_.last_position(c_segment);
    if (!c_at_end && bound - longest_at_c > best_.cost) return;

    // The arrays are indexed by side.
    const int a = child_.a.order[a_position];
    const int b[] = {child_.neighbour(a_position, a_segment, false),
                     child_.neighbour(a_position, a_segment, true)};
    const int d[] = {child_.neighbour(c_position, c_segment, false),
                     child_.neighbour(c_position, c_segment, true)};
    const auto removal_gain = [&](int city, int other) {
      return graph.is_fixed(city, other) ? -kForbidden : graph.metric(city, other);
    };
    const Cost ab[] = {removal_gain(a, b[0]), removal_gain(a, b[1])};
    const Cost cd[] = {removal_gain(c, d[0]), removal_gain(c, d[1])};
    ATOLL_UNROLL
    for (int sides = 0; sides < 4; ++sides) {
      const int b_side = sides / 2;
      const int d_side = sides % 2;
      const Cost cost_without_bd = ac - ab[b_side] - cd[d_side];
      if (cost_without_bd + ac > best_.cost) continue;
      const Cost bd = std::max(ac, graph.metric(b[b_side], d[d_side]));
      const PackedKey edges = pack_key(edge_code(a_position, b_side), edge_code(c_position, d_side));
      best_ = std::min(best_, {cost_without_bd + bd, edges});
    }
  }

  // The leader changes the cuts, and broadcasts what that does to the child's fields.
  ATOLL_HD void apply_best_move() {
    struct Change {
      Cost gain;
      Cost longest_new_edge;
      int cut_count;
    };
    Change change{};
    if (child_.team.is_leader()) {
      const int inner_edge = high_half(best_.edges);
      const int outer_edge = low_half(best_.edges);
      relabel_subtour(child_.cut(child_.segment_at(position_in(outer_edge))).subtour);
      // Here a, b, c and d are ends.
      const int a = child_.make_end(position_in(inner_edge), is_forward(inner_edge));
      const int c = child_.make_end(position_in(outer_edge), is_forward(outer_edge));
      const int b = child_.mate(a);
      const int d = child_.mate(c);
      child_.join(a, c);
      child_.join(b, d);
      const Cost ac = distance_between_ends(a, c);
      const Cost bd = distance_between_ends(b, d);
      const Cost removed = distance_between_ends(a, b) + distance_between_ends(c, d);
      change = {removed - ac - bd, std::max(ac, bd), child_.cut_count};
    }
    change = child_.team.broadcast(change);
    child_.gain += change.gain;
    child_.longest_new_edge = std::max(child_.longest_new_edge, change.longest_new_edge);
    child_.cut_count = change.cut_count;
  }

  // Gives the subtour's segments and cities to subtour `target`. For one lane only.
  ATOLL_HD void relabel_subtour(int target) const {
    Cut& source = child_.cut(subtour_);
    child_.for_each_segment(source.subtour_segment,
                            [&](int segment, bool /*forward*/) { child_.cut(segment).subtour = target; });
    child_.cut(target).subtour_size += source.subtour_size;
    source.subtour_size = kMerged;
  }

  ATOLL_HD Cost distance_between_ends(int end, int other) const {
    return child_.graph.metric(child_.a.order[child_.position_of(end)],
                               child_.a.order[child_.position_of(other)]);
  }

  Child<Team>& child_;
  const CandidateSpan* spans_;
  int subtour_ = 0;  // the one being merged
  Move best_{};      // this lane's during a search, and the team's after it
};

}  // namespace Atoll::tsp
