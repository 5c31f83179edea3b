// Merges the subtours of an intermediate solution into one tour. The smallest subtour is joined to another by
// the cheapest move (merge_moves.hpp) that adds an edge (a, c), where a is inside it and c is a candidate of
// a outside it. That is repeated until one tour is left.
//
// The search has two steps, so that every lane has work in both. Lanes take a city each, and push its edges
// that leave the subtour on a stack. Then they pop an edge each, and price its moves.
#pragma once

#include "kernels/tsp/eax/merge_moves.hpp"
#include "kernels/tsp/eax/subtour.hpp"

namespace Atoll::tsp {

// An edge (a, c) from a city to one of its candidates, packed to save shared memory.
struct CandidateEdge {
  int a_position;
  unsigned a_segment : 27;
  unsigned c_rank : 5;
};
static_assert(kCandidates <= 1 << 5);

// A team's scratch space for merging.
struct MergeStorage {
  // The stack's capacity for each lane: fewer edges than lanes wait on it, and then each lane pushes a group.
  static constexpr int kEdgesPerLane = 1 + kCandidateGroup;

  CandidateEdge* stack;
  unsigned* bits;  // for a Subtour; all clear between merges
};

template <class Team>
class SubtourMerger {
 public:
  ATOLL_HD SubtourMerger(Child<Team>& child, const MergeStorage& storage)
      : child_(child), storage_(storage) {}

  // Returns whether the child became one tour that is shorter than A. The child is abandoned once a merge
  // would cost its whole gain: such children are expensive to finish and seldom win. Collective.
  ATOLL_HD bool merge_all() {
    for (int remaining = child_.subtours; remaining > 1; --remaining) {
      const Subtour<Team> subtour(child_, smallest_subtour(), storage_.bits);
      const PricedKey move = best_move(subtour);
      if (move.key == kNoMove) return false;
      apply(move, subtour);
    }
    return child_.gain > 0;
  }

 private:
  using Pricer = MergeMovePricer<Team>;

  ATOLL_HD int smallest_subtour() const {
    PackedKey smallest = pack_key(Cut::kMerged, 0);  // (size, subtour)
    ATOLL_NO_UNROLL
    for (int index = child_.team.lane(); index < child_.subtours; index += child_.team.size()) {
      smallest = std::min(smallest, pack_key(child_.cut(index).subtour_size, index));
    }
    return low_half(team_min(child_.team, smallest));
  }

  ATOLL_HD PricedKey best_move(const Subtour<Team>& subtour) const {
    Pricer pricer(child_);
    subtour.flip_bits();
    // The other groups of candidates are searched only if the first lies wholly inside.
    bool any_outside = false;
    for (int rank = 0; rank < kCandidates; rank += kCandidateGroup) {
      any_outside |= search_candidates(subtour, rank, pricer);
      if (any_outside && rank == 0) break;
    }
    if (!any_outside) search_removed_edges(subtour, pricer);
    const PricedKey best = team_min(child_.team, pricer.best());
    subtour.flip_bits();
    return best;
  }

  // Tries every city of the subtour's sample as a, with one group of its candidates as c. Returns whether any
  // c is outside the subtour.
  ATOLL_HD bool search_candidates(const Subtour<Team>& subtour, int first_rank, Pricer& pricer) const {
    const Team& team = child_.team;
    const int size = subtour.sample().numbers();
    auto cursor = subtour.sample().cursor();
    bool any_outside = false;
    int stacked = 0;
    for (int searched = 0; searched < size;) {
      int position = 0;
      unsigned outside = 0;
      if (searched + team.lane() < size) {
        const int index = cursor.seek(searched + team.lane());
        position = SegmentSample::position(child_.a, cursor.first, cursor.last, index);
        outside = candidates_outside(subtour, position, first_rank);
      }
      searched += team.size();

      if (team.any(outside != 0)) {
        any_outside = true;
        stacked = push_edges(stacked, position, cursor.segment, first_rank, outside);
      }
      // Until the last city, edges wait for there to be one for every lane.
      for (; stacked >= (searched < size ? team.size() : 1); stacked -= team.size()) {
        if (team.lane() < stacked) try_candidate(storage_.stack[stacked - 1 - team.lane()], pricer);
      }
    }
    return any_outside;
  }

  // A bit for each candidate, in one group of the city at `position`, that is outside the subtour.
  ATOLL_HD unsigned candidates_outside(const Subtour<Team>& subtour, int position, int first_rank) const {
    const int* const group = child_.graph.candidate_group(child_.a.order[position], first_rank);
    int positions[kCandidateGroup];  // all loaded before any is used
    ATOLL_UNROLL
    for (int i = 0; i < kCandidateGroup; ++i) positions[i] = child_.a.position[group[i]];
    unsigned outside = 0;
    ATOLL_UNROLL
    for (int i = 0; i < kCandidateGroup; ++i) outside |= unsigned{!subtour.contains(positions[i])} << i;
    return outside;
  }

  // Pushes an edge for each bit of each lane's own `outside`, and returns the stack's new size.
  ATOLL_HD int push_edges(int stacked, int position, unsigned segment, int first_rank,
                          unsigned outside) const {
    const Scan scan = child_.team.exclusive_scan(count_set_bits(outside));
    ATOLL_NO_UNROLL
    for (CandidateEdge* edge = storage_.stack + stacked + scan.before; outside != 0; outside &= outside - 1)
      *edge++ = {position, segment, static_cast<unsigned>(first_rank + lowest_set_bit(outside))};
    child_.team.sync();
    return stacked + scan.total;
  }

  ATOLL_HD void try_candidate(CandidateEdge edge, Pricer& pricer) const {
    const Graph& graph = child_.graph;
    const int slot = graph.candidate_slot(child_.a.order[edge.a_position], edge.c_rank);
    pricer.try_edge(edge.a_position, edge.a_segment, graph.candidates[slot], graph.candidate_distances[slot]);
  }

  // The fallback when no candidate is outside the subtour. A is one tour, so some edge that was removed from
  // it leaves the subtour, and can serve as (a, c).
  ATOLL_HD void search_removed_edges(const Subtour<Team>& subtour, Pricer& pricer) const {
    for (int end = child_.team.lane(); end < 2 * child_.cut_count; end += child_.team.size()) {
      const int a_position = child_.position_of(end);
      const int c_position = child_.position_of(end ^ 1);  // across the cut
      if (!subtour.contains(a_position) || subtour.contains(c_position)) continue;
      pricer.try_edge(a_position, child_.segment_at(a_position), child_.a.order[c_position],
                      distance_between_ends(end, end ^ 1));
    }
  }

  // The leader changes the cuts, and broadcasts what that does to the child's fields.
  ATOLL_HD void apply(const PricedKey& move, const Subtour<Team>& subtour) {
    struct Change {
      Cost ac;
      Cost bd;
      int cut_count;
    };
    const int inner_edge = high_half(move.key);
    const int outer_edge = low_half(move.key);
    const int a_segment = child_.segment_at(position_in(inner_edge));
    const int c_segment = child_.segment_at(position_in(outer_edge));
    subtour.relabel(child_.cut(c_segment).subtour);
    Change change{};
    if (child_.team.is_leader()) {
      // Here a, b, c and d are ends.
      const int a = child_.make_end(position_in(inner_edge), a_segment, is_forward(inner_edge));
      const int c = child_.make_end(position_in(outer_edge), c_segment, is_forward(outer_edge));
      const int b = child_.mate(a);
      const int d = child_.mate(c);
      child_.join(a, c);
      child_.join(b, d);
      change = {distance_between_ends(a, c), distance_between_ends(b, d), child_.cut_count};
    }
    change = child_.team.broadcast(change);
    // The move's cost counted (b, d) as the longer of the new edges.
    const Cost longer = std::max(change.ac, change.bd);
    child_.gain -= move.cost - longer + change.bd;
    child_.longest_new_edge = std::max(child_.longest_new_edge, longer);
    child_.cut_count = change.cut_count;
  }

  ATOLL_HD Cost distance_between_ends(int end, int other) const {
    return child_.graph.cost(child_.a.order[child_.position_of(end)],
                             child_.a.order[child_.position_of(other)]);
  }

  Child<Team>& child_;
  MergeStorage storage_;
};

}  // namespace Atoll::tsp
