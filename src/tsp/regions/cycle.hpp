// The tour that passes improve.
#pragma once

#include <algorithm>
#include <vector>

#include "cluster/threads.hpp"
#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

// An order of all cities, with the dummy city of an open route.
using Cycle = std::vector<int>;

// Calls visit(position, from, to) for the edges that begin at these positions. A tour jumps about in the
// input's order, so the points are prefetched.
template <class Visit>
void for_each_edge(const Metric& metric, const Cycle& cycle, Range positions, Visit visit) {
  constexpr int kPrefetchDistance = 24;
  const int last = static_cast<int>(cycle.size()) - 1;
  for (int at = positions.begin; at < positions.end; ++at) {
    if (metric.points != nullptr)
      __builtin_prefetch(metric.points + cycle[std::min(at + kPrefetchDistance, last)]);
    visit(at, cycle[at], cycle[at == last ? 0 : at + 1]);
  }
}

}  // namespace Atoll::tsp
