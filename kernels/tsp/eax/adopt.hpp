// What a finished child means for the population, and how it takes its parent's place.
#pragma once

#include "kernels/tsp/eax/child.hpp"
#include "kernels/tsp/eax/edits.hpp"

namespace Atoll::tsp {

// The entropy of the population's edges now, less what it would be with the child for A.
template <class Team>
ATOLL_HD Cost entropy_loss(const Child<Team>& child, const Population& population) {
  Cost loss = 0;
  for (int end = child.team.lane(); end < 2 * child.cut_count; end += child.team.size()) {
    const int position = child.position_of(end);
    const int city = child.a.order[position];
    if (end % 2 == 0) loss += population.loss_by_removing(city, child.a.order[child.graph.after(position)]);
    if (child.mate(end) < end) continue;
    const int mates = child.position_of(child.mate(end));
    const bool restored = mates == child.graph.after(position) || mates == child.graph.before(position);
    loss += restored ? -population.loss_by_removing(city, child.a.order[mates])
                     : population.loss_by_adding(city, child.a.order[mates]);
  }
  return team_sum(child.team, loss);
}

// Other pairs are still reading the member's links, so their changes are only listed.
template <class Team>
ATOLL_HD void list_edits(const Child<Team>& child, const Population& population, int member,
                         const EditLists& edits) {
  for (int index = child.team.lane(); index < 2 * child.cut_count; index += child.team.size()) {
    const int segment = index / 2;
    if (index % 2 == 1 && child.first_in(segment) == child.last_in(segment)) continue;
    const int position = index % 2 == 0 ? child.first_in(segment) : child.last_in(segment);
    const int city = child.a.order[position];
    const Links links =
        Links::of(child.neighbour(position, segment, false), child.neighbour(position, segment, true));
    const Links before = population.links_of(member)[city];
    if (links.low == before.low && links.high == before.high) continue;
    edits.relinks.add({member, city, links});
    population.compare(city, before, links,
                       [&](int counter, int change) { edits.recounts.add(Recount::of(counter, change)); });
    child.a.longest_leg[city] =
        std::max(child.graph.metric(city, links.low), child.graph.metric(city, links.high));
  }
}

// Turns A's layout into the child's, moving only the segments that change place. `spare` holds a tour.
template <class Team>
ATOLL_HD void lay_out(const Child<Team>& child, int* __restrict__ spare) {
  const Team& team = child.team;
  int* __restrict__ const order = child.a.order;
  int* __restrict__ const position = child.a.position;
  const int first_segment = child.segment_at(0);
  // The walk sets out from city 0 on its upper side. If that is the wrong way round, all else is mirrored.
  const bool mirrored = child.neighbour(0, first_segment, true) > child.neighbour(0, first_segment, false);

  const auto for_each_move = [&](auto move) {
    int placed = 0;
    child.walk(first_segment, [&](int segment, bool forward) {
      const int staying = int{placed == 0};  // city 0
      const int source = child.first_in(segment) + staying;
      const int length = child.last_in(segment) + 1 - source;
      placed += staying + length;
      const int target = mirrored ? child.graph.cities + 1 - placed : placed - length;
      if (forward == mirrored) return move(source + length - 1, -1, target, length);
      if (source != target) move(source, 1, target, length);
    });
    team.sync();
  };
  for_each_move([&](int source, int step, int target, int length) {
    for (int i = team.lane(); i < length; i += team.size()) spare[target + i] = order[source + step * i];
  });
  for_each_move([&](int /*source*/, int /*step*/, int target, int length) {
    for (int i = target + team.lane(); i < target + length; i += team.size())
      position[order[i] = spare[i]] = i;
  });
}

}  // namespace Atoll::tsp
