// A filter for merging subtours, computed once for each pair. If a city's span lies within its own segment,
// then none of its nearest candidates is in another subtour. That holds for most cities of a long segment.
#pragma once

#include "kernels/tsp/eax/population.hpp"

namespace Atoll::tsp {

// The lowest and the highest position, in parent A, of the first group of a city's candidates.
struct alignas(8) CandidateSpan {
  int first;
  int last;
};

// Writes the span of the city at each position. Collective; the team must synchronise before it reads them.
template <class Team>
ATOLL_HD void find_candidate_spans(const Team& team, const Graph& graph, const ArrayTour& a,
                                   CandidateSpan* __restrict__ spans) {
  for (int city = team.lane(); city < graph.cities; city += team.size()) {
    CandidateSpan span{graph.cities, 0};
    const int* const group = graph.candidate_group(city, 0);
    ATOLL_UNROLL
    for (int rank = 0; rank < kCandidateGroup; ++rank) {
      const int position = a.position[group[rank]];
      span = {std::min(span.first, position), std::max(span.last, position)};
    }
    spans[a.position[city]] = span;
  }
}

}  // namespace Atoll::tsp
