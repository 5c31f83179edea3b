// The loss of diversity by which children are ranked. The population's edge entropy is the sum over all edges
// of Population::entropy[frequency], so only the edges that a child removes or adds can change it.
#pragma once

#include "kernels/tsp/eax/child.hpp"

namespace Atoll::tsp {

// The entropy lost when one more individual contains an edge, and when one fewer does. The frequency is
// clamped because hashed counters can be shared.
ATOLL_HD Cost loss_by_adding(const Population& population, int one, int other) {
  const int frequency = std::min(population.frequency(one, other), population.size - 1);
  return population.entropy[frequency] - population.entropy[frequency + 1];
}
ATOLL_HD Cost loss_by_removing(const Population& population, int one, int other) {
  const int frequency = std::min(population.frequency(one, other), population.size);
  return population.entropy[frequency] - population.entropy[frequency - 1];
}

// The entropy lost if the child replaces A; negative for a gain. Collective.
template <class Team>
ATOLL_HD Cost entropy_loss(const Child<Team>& child, const Population& population) {
  const int* const order = child.a.order;
  Cost loss = 0;
  ATOLL_NO_UNROLL
  for (int end = child.team.lane(); end < 2 * child.cut_count; end += child.team.size()) {
    const int position = child.position_of(end);
    const int city = order[position];
    // A removed edge is counted at its cut's first end, and an added edge at the lower of its two ends.
    if (end % 2 == 0) loss += loss_by_removing(population, city, order[child.graph.after(position)]);
    if (child.mate(end) < end) continue;
    const int mate_position = child.position_of(child.mate(end));
    // Adding an edge of A only undoes its removal.
    const bool is_edge_of_a =
        mate_position == child.graph.after(position) || mate_position == child.graph.before(position);
    loss += is_edge_of_a ? -loss_by_removing(population, city, order[mate_position])
                         : loss_by_adding(population, city, order[mate_position]);
  }
  return team_sum(child.team, loss);
}

}  // namespace Atoll::tsp
