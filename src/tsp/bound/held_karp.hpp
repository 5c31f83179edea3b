// The Held-Karp lower bound, by subgradient ascent on the penalties of relaxation.hpp.
//
// The steps use a sparse graph. Now and then the ascent prices all edges: it finds the 1-tree that is
// lightest among them, and adds its edges to the graph. Only those 1-trees count as bounds.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "support/observer.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// A length in the instance's units that no tour of the spec falls below. The spec must have three cities,
// counting a dummy city.
//
// If `seconds` are too few for all the steps, or the observer cancels them, the bound is weaker but valid.
// Otherwise it depends on the spec alone.
double held_karp_bound(const TourSpec& spec, int threads, std::optional<double> seconds, Observer& observer);

namespace bound {
class Ascent;
}

// The same ascent a step at a time, for its penalties. They depend on the spec and the steps alone.
class PenaltyAscent {
 public:
  // The spec must outlive the ascent.
  PenaltyAscent(const TourSpec& spec, int threads, int steps);
  ~PenaltyAscent();

  // Returns false once the ascent has ended.
  bool step();
  // For each city and then any dummy city. With one-way distances each has two, to arrive and to leave.
  std::vector<Cost> penalties() const;
  // The penalties are this many times as fine as the metric's costs.
  Cost precision() const;

 private:
  std::unique_ptr<bound::Ascent> ascent_;
};

}  // namespace Atoll::tsp
