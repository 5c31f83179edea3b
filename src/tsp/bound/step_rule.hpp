// How a subgradient moves the penalties. A penalty is written as a sum of variables, one for each set of a
// hierarchy that holds its node. A set's subgradient is then the sum of its nodes'.
#pragma once

#include <vector>

#include "tsp/bound/hierarchies.hpp"

namespace Atoll::tsp::bound {

class StepRule {
 public:
  // The relaxation must outlive the rule.
  StepRule(const Relaxation& relaxation, Hierarchy sets);

  // The steps shrink to nothing as `progress` goes from 0 to 1.
  void step(const std::vector<int>& excess, double progress, Penalties& penalties);

 private:
  // Of a set's subgradient.
  struct MovingAverages {
    double mean = 0;
    double mean_square = 0;

    // Takes in the latest subgradient, and returns a move of about 1 at most.
    double direction(double subgradient);
  };

  void move_side(int side, Penalties& penalties) const;

  const Relaxation& relaxation_;
  Hierarchy sets_;
  // These are by set.
  std::vector<MovingAverages> averages_;
  std::vector<int> subgradients_;
  std::vector<double> moves_;
};

}  // namespace Atoll::tsp::bound
