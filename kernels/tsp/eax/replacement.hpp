// Replaces parent A by a child whose subtours are merged: first list_edits, then rewrite_order. Both are
// collective.
//
// Other pairs are still reading A's neighbours and the edge frequencies, so changes to those are only listed.
// No other pair reads A's ArrayTour, which is changed in place.
#pragma once

#include "kernels/tsp/eax/edits.hpp"
#include "kernels/tsp/eax/segment_list.hpp"

namespace Atoll::tsp {

// Lists the edits that turn `individual`, which is A, into the child, and updates its longest_edge.
template <class Team>
ATOLL_HD void list_edits(const Child<Team>& child, const Population& population, int individual,
                         const EditLists& edits) {
  // Only the first and the last city of a segment can have new neighbours.
  for (int index = child.team.lane(); index < 2 * child.cut_count; index += child.team.size()) {
    const int segment = index / 2;
    const bool is_last = index % 2 == 1;
    if (is_last && child.first_position(segment) == child.last_position(segment)) continue;
    const int position = is_last ? child.last_position(segment) : child.first_position(segment);
    const int city = child.a.order[position];
    const Neighbours after = Neighbours::sorted(child.neighbour(position, segment, false),
                                                child.neighbour(position, segment, true));
    const Neighbours before = population.neighbours_of(individual)[city];
    if (after.low == before.low && after.high == before.high) continue;

    edits.neighbours.append({individual, city, after});
    population.for_each_changed_edge(city, before, after, [&](int counter, int change) {
      edits.frequencies.append(FrequencyEdit::of(counter, change));
    });
    child.a.longest_edge[city] = std::max(child.graph.removable_length(city, after.low),
                                          child.graph.removable_length(city, after.high));
  }
}

// Rewrites A's order and positions to be the child's, after which the child must not be used.
template <class Team>
ATOLL_HD void rewrite_order(const Child<Team>& child) {
  const Team& team = child.team;
  const int cities = child.graph.cities;
  int* __restrict__ const order = child.a.order;
  int* __restrict__ const position = child.a.position;
  const int first_segment = child.segment_at(0);
  // The traversal leaves city 0 forward, but an ArrayTour leaves it for its lower neighbour. If those differ,
  // the order is filled from its end.
  const bool mirrored = child.neighbour(0, first_segment, true) > child.neighbour(0, first_segment, false);

  auto cursor = SegmentList<Team>(child, first_segment, [](int length) { return length; }).cursor();
  // City 0 stays at position 0.
  for (int number = 1 + team.lane(); number < cities; number += team.size()) {
    const int offset = cursor.seek(number);
    position[order[cursor.forward ? cursor.first + offset : cursor.last - offset]] =
        mirrored ? cities - number : number;
  }
  team.sync();
  for (int city = team.lane(); city < cities; city += team.size()) order[position[city]] = city;
  team.sync();
}

}  // namespace Atoll::tsp
