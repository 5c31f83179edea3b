// Guesses where the optimum is, from models of a run's latest samples.
#pragma once

#include <deque>

#include "custom/search/lagrangian.hpp"
#include "engine/evolution/cma_distribution.hpp"

namespace Atoll::custom {

// Of each number of the space, as a fraction of its range.
Eigen::VectorXd fractions_of(const Space& space, const Point& point);

class Surrogate {
 public:
  // The space must outlive it.
  explicit Surrogate(const Space& space) : space_(space) {}

  void remember(std::span<const Candidate> samples);
  // Guesses grow rare while they are poor.
  void rate_guess(bool was_good);

  // Called once for each update. The distribution gives the units of length, and the Lagrangian gets the
  // multipliers that the models suggest.
  std::optional<Point> guess(const CmaDistribution& distribution, Lagrangian& lagrangian);

 private:
  const Space& space_;
  std::deque<Candidate> recent_;
  int pause_ = 0;  // in updates
  int updates_to_guess_ = 0;
};

}  // namespace Atoll::custom
