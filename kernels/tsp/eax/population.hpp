// What edge assembly crossover works on. These are views: the arrays are the host's or a device's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/team.hpp"
#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

// A city's two neighbours, sorted.
struct alignas(8) Links {
  int low;
  int high;

  ATOLL_HD static Links of(int one, int other) { return {std::min(one, other), std::max(one, other)}; }
  ATOLL_HD bool has(int city) const { return (low == city) | (high == city); }
};

inline constexpr int kCandidates = 24;
inline constexpr int kNearest = 8;  // those that are read far more often than the rest

// A symmetric problem. Cities with close numbers tend to be close in space.
struct Graph {
  Metric metric;
  int cities = 0;
  // For each city, kCandidates cities that a new edge may lead to, nearest first, and how far they are. A
  // short list is filled up with the city itself, at a forbidden distance.
  const int* candidates = nullptr;
  const Cost* candidate_distances = nullptr;
  // Neighbours that every tour must have, or kNoCity. Null when there are none.
  const Links* fixed = nullptr;

  // Where a city's candidate is stored. Every city's nearest come first, so that they share the cache.
  ATOLL_HD int slot_of(int city, int rank) const {
    return (rank / kNearest * cities + city) * kNearest + rank % kNearest;
  }
  ATOLL_HD bool is_fixed(int one, int other) const { return fixed != nullptr && fixed[one].has(other); }
  ATOLL_HD int after(int position) const { return position + 1 == cities ? 0 : position + 1; }
  ATOLL_HD int before(int position) const { return position == 0 ? cities - 1 : position - 1; }
};

// A tour laid out for breeding from. It starts at city 0 and goes on to the lower of that city's neighbours,
// so that its layout follows from its edges alone.
struct Layout {
  int* order;         // the city at each position
  int* position;      // of each city
  Cost* longest_leg;  // of each city's two
};

// Edges off the candidate lists are rare, and share this many hashed counters a city.
inline constexpr int kFarCounters = 8;

// One worker's replica of an island: every member's edges, and the layouts of the members that it owns.
struct Population {
  Graph graph;
  int size = 0;
  int first_owned = 0;
  int owned = 0;
  Links* links = nullptr;         // size x cities, zeroed at first
  int* edge_counts = nullptr;     // cities x (kCandidates + kFarCounters), likewise
  const Cost* entropy = nullptr;  // of an edge that 0 .. size members hold, in fixed point
  Layout layouts{};               // owned x cities

  ATOLL_HD bool owns(int member) const { return first_owned <= member && member < first_owned + owned; }
  ATOLL_HD Links* links_of(int member) const {
    return links + static_cast<std::size_t>(member) * graph.cities;
  }

  ATOLL_HD Layout layout_of(int member) const {
    const std::size_t offset = static_cast<std::size_t>(member - first_owned) * graph.cities;
    return {layouts.order + offset, layouts.position + offset, layouts.longest_leg + offset};
  }

  // How many members hold an edge.
  ATOLL_HD int& count_of(int one, int other) const { return edge_counts[counter_of(one, other)]; }

  ATOLL_HD int counter_of(int one, int other) const {
    const Links edge = Links::of(one, other);
    for (int rank = 0; rank < kCandidates; rank += kNearest) {
      const int slots = graph.slot_of(edge.low, rank);
      unsigned matches = 0;
      for (int i = 0; i < kNearest; ++i) matches |= unsigned{graph.candidates[slots + i] == edge.high} << i;
      if (matches != 0) return slots + lowest_set_bit(matches);
    }
    const std::uint64_t hash =
        static_cast<std::uint64_t>(pack(edge.low, edge.high)) * 0x9E3779B97F4A7C15 >> 32;
    return graph.cities * kCandidates + static_cast<int>(hash * graph.cities * kFarCounters >> 32);
  }

  // The entropy that the population loses when one more member holds an edge, or one fewer.
  ATOLL_HD Cost loss_by_adding(int one, int other) const {
    const int count = std::min(count_of(one, other), size - 1);
    return entropy[count] - entropy[count + 1];
  }
  ATOLL_HD Cost loss_by_removing(int one, int other) const {
    const int count = std::min(count_of(one, other), size);
    return entropy[count] - entropy[count - 1];
  }

  // Calls recount(counter, change) for the edges that a city gives up and gains. An edge is counted from its
  // lower city only.
  template <class Recount>
  ATOLL_HD void compare(int city, Links before, Links after, Recount recount) const {
    const auto differences = [&](Links these, Links others, int change) {
      if (these.low > city && !others.has(these.low)) recount(counter_of(city, these.low), change);
      if (these.high > city && !others.has(these.high)) recount(counter_of(city, these.high), change);
    };
    differences(before, after, -1);
    differences(after, before, 1);
  }

  // Makes a tour, which may start anywhere and run either way, a member. Returns its length.
  template <class Team>
  ATOLL_HD Cost install(const Team& team, int member, const int* tour) const {
    const int cities = graph.cities;
    int start = cities;
    for (int i = team.lane(); i < cities; i += team.size()) start = tour[i] == 0 ? i : start;
    start = team_min(team, start);
    const bool forward = tour[graph.after(start)] < tour[graph.before(start)];
    Cost length = 0;
    for (int i = team.lane(); i < cities; i += team.size()) {
      const int city = tour[i];
      const int next = tour[graph.after(i)];
      const int previous = tour[graph.before(i)];
      Links& stored = links_of(member)[city];
      compare(city, stored, Links::of(previous, next),
              [&](int counter, int change) { add_atomically(edge_counts[counter], change); });
      stored = Links::of(previous, next);
      const Cost leg = graph.metric(city, next);
      length += leg;
      if (!owns(member)) continue;
      const Layout layout = layout_of(member);
      const int steps = forward ? i - start : start - i;
      const int position = steps < 0 ? steps + cities : steps;
      layout.order[position] = city;
      layout.position[city] = position;
      layout.longest_leg[city] = std::max(leg, graph.metric(city, previous));
    }
    return team_sum(team, length);
  }
};

}  // namespace Atoll::tsp
