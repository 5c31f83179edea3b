// The costs of a one-way problem as a dense matrix, in which a search may forbid arcs.
#pragma once

#include <vector>

#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

class ArcCosts {
 public:
  // An open route gets its dummy city. A city's arc to itself is forbidden, and so is every other arc from a
  // city that a fixed edge leaves.
  explicit ArcCosts(const TourSpec& spec);

  int cities() const { return cities_; }
  Cost operator()(int from, int to) const { return costs_[std::size_t(from) * cities_ + to]; }
  Cost& operator()(int from, int to) { return costs_[std::size_t(from) * cities_ + to]; }

 private:
  int cities_;
  std::vector<Cost> costs_;
};

}  // namespace Atoll::tsp
