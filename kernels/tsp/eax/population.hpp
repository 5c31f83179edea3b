// An island's tours and its edge frequency table, as one replica stores them. These are views, whose arrays
// are the host's or a device's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/packed_key.hpp"
#include "kernels/common/team_algorithms.hpp"
#include "kernels/tsp/eax/array_tour.hpp"

namespace Atoll::tsp {

// The frequency table has a counter for each candidate slot. Other edges are rare, and are hashed to this
// many more counters a city. Edges that collide share a counter.
inline constexpr int kHashedCountersPerCity = 8;
inline constexpr int kCountersPerCity = kCandidates + kHashedCountersPerCity;

// Any individual can be parent B, so the neighbours of all are stored. The individuals that the replica owns
// are also parent A, and have an ArrayTour as well.
struct Population {
  Graph graph;
  int size = 0;
  int first_owned = 0;
  int owned = 0;                     // how many, from first_owned on
  Neighbours* neighbours = nullptr;  // [size][cities]; zeroed before the first set_tour
  int* edge_frequencies = nullptr;   // [cities * kCountersPerCity]; zeroed likewise
  const Cost* entropy = nullptr;     // [size + 1]: an edge's term in the entropy, by its frequency
  ArrayTour array_tours{};           // of the owned individuals, one after another

  ATOLL_HD bool owns(int individual) const {
    return first_owned <= individual && individual < first_owned + owned;
  }

  ATOLL_HD Neighbours* neighbours_of(int individual) const {
    return neighbours + static_cast<std::size_t>(individual) * graph.cities;
  }

  // The individual must be owned.
  ATOLL_HD ArrayTour array_tour_of(int individual) const {
    const std::size_t offset = static_cast<std::size_t>(individual - first_owned) * graph.cities;
    return {array_tours.order + offset, array_tours.position + offset, array_tours.longest_edge + offset,
            array_tours.outposts +
                static_cast<std::size_t>(individual - first_owned) * count_stretches(graph.cities)};
  }

  // The number of individuals that contain an edge. Hash collisions can take it above `size`.
  ATOLL_HD int& frequency(int one, int other) const { return edge_frequencies[counter_of(one, other)]; }

  // An edge's index in edge_frequencies: its slot in the candidate list of its lower city, or else a hash.
  ATOLL_HD int counter_of(int one, int other) const {
    const Neighbours edge = Neighbours::sorted(one, other);
    ATOLL_NO_UNROLL
    for (int rank = 0; rank < kCandidates; rank += kCandidateGroup) {
      const int* const group = graph.candidate_group(edge.low, rank);
      unsigned matches = 0;
      for (int i = 0; i < kCandidateGroup; ++i) matches |= unsigned{group[i] == edge.high} << i;
      if (matches != 0) return graph.candidate_slot(edge.low, rank) + lowest_set_bit(matches);
    }
    // Fibonacci hashing to 32 bits, which are then scaled to the number of hashed counters.
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const auto key = static_cast<std::uint64_t>(pack_key(edge.low, edge.high));
    const std::uint64_t hash = (key * kGoldenRatio) >> 32;
    const auto bucket = static_cast<int>((hash * graph.cities * kHashedCountersPerCity) >> 32);
    return graph.cities * kCandidates + bucket;
  }

  // Calls visit(counter, -1) for each edge that a city loses when its neighbours change, and
  // visit(counter, 1) for each that it gains. Only an edge's lower city reports it.
  template <class Visit>
  ATOLL_HD void for_each_changed_edge(int city, Neighbours before, Neighbours after, Visit visit) const {
    const auto visit_difference = [&](Neighbours these, Neighbours others, int change) {
      if (these.low > city && !others.contains(these.low)) visit(counter_of(city, these.low), change);
      if (these.high > city && !others.contains(these.high)) visit(counter_of(city, these.high), change);
    };
    visit_difference(before, after, -1);
    visit_difference(after, before, 1);
  }

  // Stores a tour as an individual, updates the frequencies and returns the tour's length. The tour may start
  // anywhere and run either way. Collective; other teams may set other individuals at the same time.
  template <class Team>
  ATOLL_HD Cost set_tour(const Team& team, int individual, const int* tour) const {
    const int cities = graph.cities;
    int start = cities;  // the index of city 0
    for (int i = team.lane(); i < cities; i += team.size()) start = tour[i] == 0 ? i : start;
    start = team_min(team, start);
    const bool forward = tour[graph.after(start)] < tour[graph.before(start)];

    Cost length = 0;
    for (int i = team.lane(); i < cities; i += team.size()) {
      const int city = tour[i];
      const int next = tour[graph.after(i)];
      const int previous = tour[graph.before(i)];
      Neighbours& stored = neighbours_of(individual)[city];
      for_each_changed_edge(city, stored, Neighbours::sorted(previous, next), [&](int counter, int change) {
        atomic_fetch_add(edge_frequencies[counter], change);
      });
      stored = Neighbours::sorted(previous, next);
      length += graph.cost(city, next);
      if (!owns(individual)) continue;

      const ArrayTour array_tour = array_tour_of(individual);
      const int steps = forward ? i - start : start - i;
      const int position = steps < 0 ? steps + cities : steps;
      array_tour.order[position] = city;
      array_tour.position[city] = position;
      array_tour.longest_edge[city] =
          std::max(graph.removable_length(city, next), graph.removable_length(city, previous));
    }
    if (owns(individual)) find_outposts(team, graph, array_tour_of(individual));
    return team_sum(team, length);
  }
};

}  // namespace Atoll::tsp
