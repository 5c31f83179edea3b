// Finds the AB-cycles of two parents. Following a tour is a chain of dependent loads, so all lanes contract
// the difference graph to its junctions, one lane walks those, and all lanes write out the cycles' cities.
#pragma once

#include "kernels/common/team_algorithms.hpp"
#include "kernels/tsp/eax/ab_cycles.hpp"
#include "kernels/tsp/eax/junction_walk.hpp"

namespace Atoll::tsp {

// The arrays are sized for the case that every city is a junction. Later allocations may overlap them.
struct TracingWorkspace {
  ATOLL_HD TracingWorkspace(Arena arena, int cities)
      : junction_cities(arena.allocate<int>(cities)),
        ring_cities(arena.allocate<int>(cities)),
        chain_lengths(arena.allocate<int>(kPortsPerJunction * cities)),
        chains(arena.allocate<int>(2 * cities)),
        rest(arena) {}

  // The walk's own arrays get the shared memory, if the junctions are few enough.
  ATOLL_HD static JunctionGraph allocate_walk(Arena& arena, int junctions) {
    JunctionGraph graph{junctions, nullptr, nullptr, nullptr, nullptr, nullptr};
    graph.flags = arena.allocate_shared<std::uint8_t>(junctions);
    graph.far_ports = arena.allocate_shared<FarPorts>(junctions);
    graph.path = arena.allocate_shared<int>(2 * junctions + 1);
    return graph;
  }

  int* junction_cities;
  int* ring_cities;    // those that may be the lowest of a ring
  int* chain_lengths;  // for each port, in edges
  int* chains;         // see JunctionGraph
  Arena rest;          // for allocate_walk
};

template <class Team>
class Tracer {
 public:
  ATOLL_HD Tracer(const Team& team, const DifferenceGraph& graph, int cities,
                  const TracingWorkspace& workspace, AbCycles& cycles)
      : team_(team), graph_(graph), cities_(cities), workspace_(workspace), cycles_(cycles) {}

  // Fills in the cycles. Collective, and ends with a barrier.
  ATOLL_HD void trace(std::uint32_t random_word) {
    survey_cities();
    Arena arena = workspace_.rest;
    JunctionGraph junctions = TracingWorkspace::allocate_walk(arena, junction_count_);
    junctions.chains = workspace_.chains;
    junctions.offsets = cycles_.offsets;
    contract_chains(junctions);
    cycles_.count = team_.broadcast(
        team_.is_leader() ? JunctionWalk(junctions, random_word).run(AbCycles::capacity(cities_)) : 0);
    const int end = expand_chains(junctions);
    add_rings(end);
  }

 private:
  using Step = DifferenceGraph::Step;

  // With one city for each lane, the scans would take most of the survey's time.
  static constexpr int kCitiesPerLane = 4;

  // For each city that is a junction, its number. The cycles overwrite it.
  ATOLL_HD int* junction_numbers() const { return cycles_.cities; }

  ATOLL_HD void survey_cities() {
    constexpr int kHalfBits = 16;  // one scan counts both kinds of city
    constexpr int kLowHalf = (1 << kHalfBits) - 1;
    int differing_ends = 0;
    for (int base = 0; base < cities_; base += kCitiesPerLane * team_.size()) {
      const int first = base + kCitiesPerLane * team_.lane();
      unsigned junctions = 0;
      unsigned ring_starts = 0;
      ATOLL_UNROLL
      for (int i = 0; i < kCitiesPerLane; ++i) {
        const int city = std::min(first + i, cities_ - 1);
        const DifferenceGraph::Links links = graph_.links_of(city);
        const int differing = city == first + i ? links.differing_edges() : 0;
        differing_ends += differing;
        junctions |= unsigned{differing == 2} << i;
        ring_starts |=
            static_cast<unsigned>((differing == 1) & (links.only_in(0) > city) & (links.only_in(1) > city))
            << i;
      }
      const Scan scan =
          team_.exclusive_scan(count_set_bits(junctions) | count_set_bits(ring_starts) << kHalfBits);
      for (int number = junction_count_ + (scan.before & kLowHalf); junctions != 0;
           junctions &= junctions - 1) {
        const int city = first + lowest_set_bit(junctions);
        junction_numbers()[city] = number;
        workspace_.junction_cities[number++] = city;
      }
      for (int at = ring_starts_ + (scan.before >> kHalfBits); ring_starts != 0;
           ring_starts &= ring_starts - 1)
        workspace_.ring_cities[at++] = first + lowest_set_bit(ring_starts);
      junction_count_ += scan.total & kLowHalf;
      ring_starts_ += scan.total >> kHalfBits;
    }
    cycles_.differing_edges = team_sum(team_, differing_ends) / 2;
  }

  ATOLL_HD Step first_step(int port) const {
    return graph_.leave_junction(workspace_.junction_cities[junction_of(port)], port);
  }

  ATOLL_HD void contract_chains(const JunctionGraph& junctions) const {
    for (int port = team_.lane(); port < kPortsPerJunction * junction_count_; port += team_.size()) {
      Step step = first_step(port);
      int length = 1;
      const int arrival = graph_.follow(step, [&](int /*city*/) { return ++length > 0; });
      junctions.far_ports[junction_of(port)].of[port % kPortsPerJunction] =
          kPortsPerJunction * junction_numbers()[step.to] + arrival;
      junctions.flags[junction_of(port)] = JunctionWalk::kAllPorts;
      workspace_.chain_lengths[port] = length;
    }
    team_.sync();
  }

  // Writes the cities of the walk's cycles, and returns their number. Until then, the offsets count chains.
  ATOLL_HD int expand_chains(const JunctionGraph& junctions) const {
    const int chains = cycles_.offsets[cycles_.count];
    int* const chain_offsets = junctions.path;
    int end = 0;
    for (int base = 0; base < chains; base += team_.size()) {
      const int chain = base + team_.lane();
      const int port = chain < chains ? junctions.first_port(chain) : 0;
      const Scan scan = team_.exclusive_scan(chain < chains ? workspace_.chain_lengths[port] : 0);
      if (chain < chains) chain_offsets[chain] = end + scan.before;
      end += scan.total;
    }
    for (int chain = team_.lane(); chain < chains; chain += team_.size())
      write_cities(first_step(junctions.first_port(chain)), chain_offsets[chain]);
    team_.sync();
    for (int cycle = team_.lane(); cycle < cycles_.count; cycle += team_.size())
      cycles_.offsets[cycle] = chain_offsets[cycles_.offsets[cycle]];
    return end;
  }

  // From the step's first city up to the next junction, or round a ring.
  ATOLL_HD void write_cities(Step step, int offset) const {
    const int first = step.from;
    int* next = cycles_.cities + offset;
    *next = first;
    graph_.follow(step, [&](int city) {
      if (city != first) *++next = city;
      return city != first;
    });
  }

  ATOLL_HD Step leave_by_a(int city) const { return {city, graph_.links_of(city).only_in(0), 0}; }

  // The edges of the ring whose lowest city this is, or else 0.
  ATOLL_HD int ring_length(int lowest) const {
    Step step = leave_by_a(lowest);
    int length = 0;
    graph_.follow(step, [&](int city) {
      ++length;
      return city > lowest;
    });
    return step.to == lowest ? length : 0;
  }

  // A ring is a cycle as it is. The first goes to the offset `end`.
  ATOLL_HD void add_rings(int end) {
    int* const lengths = workspace_.chain_lengths;
    int* const rings = workspace_.junction_cities;
    for (int start = team_.lane(); start < ring_starts_; start += team_.size())
      lengths[start] = ring_length(workspace_.ring_cities[start]);
    const int found = team_select(team_, ring_starts_, rings, [&](int start) { return lengths[start] > 0; });
    const int count = std::min(found, AbCycles::capacity(cities_) - cycles_.count);
    for (int base = 0; base < count; base += team_.size()) {
      const int ring = base + team_.lane();
      const Scan scan = team_.exclusive_scan(ring < count ? lengths[rings[ring]] : 0);
      if (ring < count) {
        cycles_.offsets[cycles_.count + ring] = end + scan.before;
        write_cities(leave_by_a(workspace_.ring_cities[rings[ring]]), end + scan.before);
      }
      end += scan.total;
    }
    cycles_.count += count;
    if (team_.is_leader()) cycles_.offsets[cycles_.count] = end;
    team_.sync();
  }

  Team team_;
  DifferenceGraph graph_;
  int cities_;
  const TracingWorkspace& workspace_;
  AbCycles& cycles_;
  int junction_count_ = 0;
  int ring_starts_ = 0;
};

}  // namespace Atoll::tsp
