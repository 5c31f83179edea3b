// A tour's array representation, which parent A needs.
//
// A large subtour has too many cities to try them all for a merge, and few of them offer a cheap one. So the
// positions are divided into stretches, and each has an outpost: the city that promises the cheapest 2-opt
// move to a distant part of the tour. Far from a child's cuts, merging tries only those.
#pragma once

#include <cstdlib>

#include "kernels/common/packed_key.hpp"
#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

inline constexpr int kPositionsPerStretch = 32;
// Positions further apart than this are distant.
inline constexpr int kNearPositions = 16;

ATOLL_HD int count_stretches(int cities) { return divide_up(cities, kPositionsPerStretch); }

// It starts at city 0 and goes on to the lower of that city's neighbours, so it is determined by the tour's
// edges.
struct ArrayTour {
  int* order;          // the city at each position
  int* position;       // the position of each city
  Cost* longest_edge;  // for each city, the greater removable_length of its two edges
  int* outposts;       // for each stretch; see outpost_key

  ATOLL_HD int outpost_position(int stretch) const {
    return stretch * kPositionsPerStretch + (outposts[stretch] & (kPositionsPerStretch - 1));
  }
};

// The high bits rank a move's cost, and the low ones are the city's offset in its stretch.
ATOLL_HD int outpost_key(int position, Cost cost) {
  return (ordered_bits(static_cast<float>(cost)) & -kPositionsPerStretch) | position % kPositionsPerStretch;
}

// Each city offers the edge to its nearest distant candidate, at the lower bound of merge_moves.hpp.
// Collective, and begins and ends with a barrier.
template <class Team>
ATOLL_HD void find_outposts(const Team& team, const Graph& graph, const ArrayTour& tour) {
  // A subtour that is merged has at most half the cities, and none of so small a tour holds a stretch besides
  // its ends.
  if (graph.cities / 2 < 2 * kNearPositions + kPositionsPerStretch) return team.sync();
  for (int stretch = team.lane(); stretch < count_stretches(graph.cities); stretch += team.size())
    tour.outposts[stretch] = outpost_key(0, kForbidden);
  team.sync();
  for (int city = team.lane(); city < graph.cities; city += team.size()) {
    const int position = tour.position[city];
    const int* const group = graph.candidate_group(city, 0);
    unsigned distant = 0;
    ATOLL_UNROLL
    for (int rank = 0; rank < kCandidateGroup; ++rank)
      distant |= unsigned{std::abs(tour.position[group[rank]] - position) > kNearPositions} << rank;
    if (distant == 0) continue;
    const int rank = lowest_set_bit(distant);
    const Cost bound = 2 * graph.candidate_distances[graph.candidate_slot(city, rank)] -
                       tour.longest_edge[city] - tour.longest_edge[group[rank]];
    team.atomic_min(tour.outposts[position / kPositionsPerStretch], outpost_key(position, bound));
  }
  team.sync();
}

}  // namespace Atoll::tsp
