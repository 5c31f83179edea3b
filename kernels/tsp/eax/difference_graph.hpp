// The edges in which parents A and B differ. A city has none of them, or one of each parent, or two of each.
// Only at the last kind, a junction, does an alternating walk have a choice. The other cities lie on chains
// between junctions, or on rings that have none.
#pragma once

#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

// A junction has four ports, one for each edge. Port 4j + 2p + s is the edge of junction j in parent p, which
// is 0 for A and 1 for B, to the low neighbour for s = 0 and to the high one for s = 1.
inline constexpr int kPortsPerJunction = 4;
ATOLL_HD int junction_of(int port) { return port >> 2; }
ATOLL_HD int parent_of(int port) { return (port >> 1) & 1; }

class DifferenceGraph {
 public:
  // An edge of a parent that a walk has just taken.
  struct Step {
    int from;
    int to;
    int parent;
  };

  // A city's neighbours in both parents.
  struct Links {
    Neighbours in_a;
    Neighbours in_b;

    // For each parent: 0, 1 or 2.
    ATOLL_HD int differing_edges() const {
      return int{!in_b.contains(in_a.low)} + int{!in_b.contains(in_a.high)};
    }
    ATOLL_HD Neighbours in(int parent) const { return parent == 0 ? in_a : in_b; }
    // For a city with one differing edge in each parent.
    ATOLL_HD int only_in(int parent) const {
      const Neighbours own = in(parent);
      return in(1 - parent).contains(own.low) ? own.high : own.low;
    }
  };

  ATOLL_HD DifferenceGraph(const Neighbours* a, const Neighbours* b) : a_(a), b_(b) {}

  ATOLL_HD Links links_of(int city) const { return {a_[city], b_[city]}; }

  ATOLL_HD Step leave_junction(int city, int port) const {
    const Neighbours neighbours = (parent_of(port) == 0 ? a_ : b_)[city];
    return {city, port % 2 == 0 ? neighbours.low : neighbours.high, parent_of(port)};
  }

  // Goes on from a step until it arrives at a junction, and returns that city's port, as junction 0 would
  // number it. Returns kStopped instead once pass(city) is false for a city on the way.
  static constexpr int kStopped = -1;
  template <class Pass>
  ATOLL_HD int follow(Step& step, Pass pass) const {
    while (true) {
      const Links links = links_of(step.to);
      if (links.differing_edges() == 2) return 2 * step.parent + int{links.in(step.parent).high == step.from};
      if (!pass(step.to)) return kStopped;
      step = {step.to, links.only_in(1 - step.parent), 1 - step.parent};
    }
  }

 private:
  const Neighbours* a_;
  const Neighbours* b_;
};

}  // namespace Atoll::tsp
