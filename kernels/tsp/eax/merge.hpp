// Merging a child's subtours into one tour. The smallest subtour is joined to another by the cheapest
// exchange of two edges, (a, b) inside it and (c, e) outside, for (a, c) and (b, e), where c is a candidate
// of a.
//
// An exchange is priced as if (b, e) were no shorter than (a, c). Little is lost, as it is otherwise found
// from b; and the price then has a lower bound that dismisses most candidates before any distance is worked
// out.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/tsp/eax/child.hpp"

namespace Atoll::tsp {

// The first and last positions, in A, of a city's nearest candidates.
struct alignas(8) Reach {
  int first;
  int last;
};

// Fills in the reach of each position. A large subtour's inner cities can then be passed over at a glance.
template <class Team>
ATOLL_HD void find_reaches(const Team& team, const Graph& graph, const Layout& a,
                           Reach* __restrict__ reaches) {
  for (int city = team.lane(); city < graph.cities; city += team.size()) {
    Reach reach{graph.cities, 0};
    ATOLL_UNROLL
    for (int rank = 0; rank < kNearest; ++rank) {
      const int position = a.position[graph.candidates[graph.slot_of(city, rank)]];
      reach = {std::min(reach.first, position), std::max(reach.last, position)};
    }
    reaches[a.position[city]] = reach;
  }
}

template <class Team>
class Merger {
 public:
  ATOLL_HD Merger(Child<Team>& child, const Reach* reaches) : child_(child), reaches_(reaches) {}

  // Returns whether the child became one tour that is shorter than A. Merging itself cannot fail, but is
  // given up once a merge would cost the whole gain: such children are dear to finish and seldom win.
  ATOLL_HD bool merge_all() {
    for (int left = child_.subtours; left > 1; --left) {
      subtour_ = smallest_subtour();
      best_ = {child_.gain - 1, kNothingOutside};
      search(0, kNearest);
      if (best_.places == kNothingOutside) search(kNearest, kCandidates);
      if (best_.places == kNothingOutside) search_across_cuts();
      if (best_.places >= kAllTooDear) return false;
      exchange_edges();
    }
    return child_.gain > 0;
  }

 private:
  static constexpr int kMerged = std::numeric_limits<int>::max();
  static constexpr std::int64_t kNothingOutside = std::numeric_limits<std::int64_t>::max();
  static constexpr std::int64_t kAllTooDear = kNothingOutside - 1;

  struct Exchange {
    Cost price;
    std::int64_t places;  // a's and c's, each as twice its position plus the side of the edge that it loses
    ATOLL_HD bool operator<(const Exchange& other) const {
      return price < other.price || (price == other.price && places < other.places);
    }
  };

  ATOLL_HD int smallest_subtour() const {
    std::int64_t smallest = pack(kMerged, 0);
    for (int index = child_.team.lane(); index < child_.subtours; index += child_.team.size()) {
      smallest = std::min(smallest, pack(child_.cut(index).subtour_size, index));
    }
    return second_of(team_min(child_.team, smallest));
  }

  ATOLL_HD void search(int first_rank, int end_rank) {
    child_.walk(child_.cut(subtour_).subtour_segment, [&](int segment, bool /*forward*/) {
      for (int rank = first_rank; rank < end_rank; rank += kNearest) search_segment(segment, rank);
    });
    best_ = team_min(child_.team, best_);
  }

  // Most candidates lie in their city's own segment, which one comparison shows.
  ATOLL_HD void search_segment(int segment, int first_rank) {
    const Graph& graph = child_.graph;
    const Layout& layout = child_.a;
    const int first = child_.first_in(segment);
    const int last = child_.last_in(segment);
    // A short segment spreads each city's candidates over several lanes.
    const int lanes = child_.team.size();
    const int shift = 8 * (last - first) < lanes ? 3 : 4 * (last - first) < lanes ? 2 : 0;
    const int sharing = lanes == 1 ? 0 : shift;
    const unsigned mine = (sharing == 3   ? 0x01U
                           : sharing == 2 ? 0x11U
                                          : 0xFFU)
                          << (child_.team.lane() & ((1 << sharing) - 1));

    for (int position = first + (child_.team.lane() >> sharing); position <= last;
         position += lanes >> sharing) {
      const Reach reach = reaches_[position];
      if ((first_rank == 0) & (reach.first >= first) & (reach.last <= last)) continue;
      const int city = layout.order[position];
      const int slots = graph.slot_of(city, first_rank);
      unsigned elsewhere = 0;
      for (int slot = 0; slot < kNearest; ++slot) {
        const auto offset = static_cast<unsigned>(layout.position[graph.candidates[slots + slot]] - first);
        elsewhere |= unsigned{offset > static_cast<unsigned>(last - first)} << slot;
      }
      if ((elsewhere &= mine) == 0) continue;
      const Cost longest = std::max(layout.longest_leg[city],
                                    position == first || position == last ? child_.longest_new_leg : 0);
      for (; elsewhere != 0; elsewhere &= elsewhere - 1) {
        const int slot = slots + lowest_set_bit(elsewhere);
        const int other = graph.candidates[slot];
        const Cost distance = graph.candidate_distances[slot];
        consider(position, segment, other, distance, 2 * distance - longest);
      }
    }
  }

  // The last resort. A is one tour, so some edge that was cut from it leaves the subtour.
  ATOLL_HD void search_across_cuts() {
    for (int end = child_.team.lane(); end < 2 * child_.cut_count; end += child_.team.size()) {
      const int position = child_.position_of(end);
      const int segment = child_.segment_at(position);
      if (child_.cut(segment).subtour != subtour_) continue;
      const int other = child_.a.order[child_.position_of(end ^ 1)];
      consider(position, segment, other, child_.graph.metric(child_.a.order[position], other), -kForbidden);
    }
    best_ = team_min(child_.team, best_);
  }

  // No exchange that adds (a, c) costs less than `floor` minus the edge that c loses.
  ATOLL_HD void consider(int position, int segment, int c, Cost ac, Cost floor) {
    const Graph& graph = child_.graph;
    const Cost longest_at_c = child_.a.longest_leg[c];
    if (best_.places != kNothingOutside &&
        floor - std::max(longest_at_c, child_.longest_new_leg) > best_.price)
      return;
    const int others = child_.a.position[c];
    const int other_segment = child_.segment_at(others);
    if (child_.cut(other_segment).subtour == subtour_) return;
    best_.places = std::min(best_.places, Cost{kAllTooDear});
    const bool at_end = others == child_.first_in(other_segment) || others == child_.last_in(other_segment);
    if (!at_end && floor - longest_at_c > best_.price) return;

    const int a = child_.a.order[position];
    const int b[] = {child_.neighbour(position, segment, false), child_.neighbour(position, segment, true)};
    const int e[] = {child_.neighbour(others, other_segment, false),
                     child_.neighbour(others, other_segment, true)};
    const auto saving = [&](int city, int other) {
      return graph.is_fixed(city, other) ? -kForbidden : graph.metric(city, other);
    };
    const Cost ab[] = {saving(a, b[0]), saving(a, b[1])};
    const Cost ce[] = {saving(c, e[0]), saving(c, e[1])};
    ATOLL_UNROLL
    for (int sides = 0; sides < 4; ++sides) {
      const Cost rest = ac - ab[sides / 2] - ce[sides % 2];
      if (rest + ac > best_.price) continue;
      best_ = std::min(best_, {rest + std::max(ac, graph.metric(b[sides / 2], e[sides % 2])),
                               pack(2 * position + sides / 2, 2 * others + sides % 2)});
    }
  }

  ATOLL_HD void exchange_edges() {
    struct Change {
      Cost gain;
      Cost longest;
      int cut_count;
    };
    Change change{};
    if (child_.team.leads()) {
      const int inside = first_of(best_.places);
      const int outside = second_of(best_.places);
      absorb_into(child_.cut(child_.segment_at(outside / 2)).subtour);
      const int a = child_.open_end(inside / 2, inside % 2 != 0);
      const int c = child_.open_end(outside / 2, outside % 2 != 0);
      const int b = child_.mate(a);
      const int e = child_.mate(c);
      child_.join(a, c);
      child_.join(b, e);
      const Cost ac = between_ends(a, c);
      const Cost be = between_ends(b, e);
      change = {between_ends(a, b) + between_ends(c, e) - ac - be, std::max(ac, be), child_.cut_count};
    }
    change = child_.team.share(change);
    child_.gain += change.gain;
    child_.longest_new_leg = std::max(child_.longest_new_leg, change.longest);
    child_.cut_count = change.cut_count;
  }

  ATOLL_HD void absorb_into(int other) const {
    Cut& facts = child_.cut(subtour_);
    child_.walk(facts.subtour_segment,
                [&](int segment, bool /*forward*/) { child_.cut(segment).subtour = other; });
    child_.cut(other).subtour_size += facts.subtour_size;
    facts.subtour_size = kMerged;
  }

  ATOLL_HD Cost between_ends(int end, int other) const {
    return child_.graph.metric(child_.a.order[child_.position_of(end)],
                               child_.a.order[child_.position_of(other)]);
  }

  Child<Team>& child_;
  const Reach* reaches_;
  int subtour_ = 0;
  Exchange best_{};
};

}  // namespace Atoll::tsp
