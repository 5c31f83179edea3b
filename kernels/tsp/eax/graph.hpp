// The symmetric problem that EAX solves: distances, candidate lists and fixed edges. Reduction
// (src/tsp/graph) makes one from any spec. A Graph is a view, whose arrays are the host's or a device's.
#pragma once

#include <algorithm>

#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

// The two cities next to a city, in ascending order. One of these for each city is a tour's adjacency
// representation, which has neither a start nor a direction.
struct alignas(8) Neighbours {
  int low;
  int high;

  ATOLL_HD static Neighbours sorted(int one, int other) {
    return {std::min(one, other), std::max(one, other)};
  }
  // Evaluates both sides, to avoid a branch.
  ATOLL_HD bool contains(int city) const { return (low == city) | (high == city); }
};

// The length of a city's candidate list.
inline constexpr int kCandidates = 24;
// The list is stored and searched in groups of this many, which fill one 32-byte memory sector. Most searches
// read only the first group.
inline constexpr int kCandidateGroup = 8;

// A file of kernels may promise that all their graphs have a table of costs. That spares them the metric's
// code.
#if defined(__CUDA_ARCH__) && defined(ATOLL_KERNELS_HAVE_TABLES)
constexpr bool kAlwaysHasTable = true;
#else
constexpr bool kAlwaysHasTable = false;
#endif

// Unless the distances come from a matrix, cities with close numbers tend to be close in space.
struct Graph {
  Metric metric;
  int cities = 0;
  // For each city, the cities that a new edge may lead to, nearest first, and their distances; see
  // candidate_slot. A short list is padded with the city itself, at the distance kForbidden.
  const int* candidates = nullptr;  // aligned to 16 bytes
  const Cost* candidate_distances = nullptr;
  // For each city, the neighbours that every tour must give it. An absent one is kNoCity, which sorts low.
  // Null if no edge is fixed.
  const Neighbours* fixed = nullptr;
  // The metric's costs as a table, [from][to], or null.
  const Cost* costs = nullptr;

  ATOLL_HD bool has_table() const { return kAlwaysHasTable || costs != nullptr; }
  ATOLL_HD Cost cost(int from, int to) const {
    return has_table() ? costs[from * cities + to] : metric(from, to);
  }

  // The index of a city's rank-th candidate. The layout is [group][city][rank in the group], so that all the
  // first groups lie together in the cache.
  ATOLL_HD int candidate_slot(int city, int rank) const {
    const int group = rank / kCandidateGroup;
    return (group * cities + city) * kCandidateGroup + rank % kCandidateGroup;
  }
  // The group of a city's candidates that begins at `first_rank`.
  ATOLL_HD const int* candidate_group(int city, int first_rank) const {
    // The alignment lets a GPU read it with two loads.
    return static_cast<const int*>(
        __builtin_assume_aligned(candidates + candidate_slot(city, first_rank), 16));
  }
  ATOLL_HD bool is_fixed(int one, int other) const { return fixed != nullptr && fixed[one].contains(other); }
  // The length of an edge that a move may remove, and 0 for a fixed one.
  ATOLL_HD Cost removable_length(int one, int other) const {
    return is_fixed(one, other) ? 0 : cost(one, other);
  }

  // Of a tour, given as an order of the cities.
  Cost length_of(const int* order) const {
    Cost length = 0;
    for (int position = 0; position < cities; ++position)
      length += metric(order[position], order[after(position)]);
    return length;
  }

  // Cyclic steps through 0 .. cities - 1.
  ATOLL_HD int after(int position) const { return position + 1 == cities ? 0 : position + 1; }
  ATOLL_HD int before(int position) const { return position == 0 ? cities - 1 : position - 1; }
};

}  // namespace Atoll::tsp
