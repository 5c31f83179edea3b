// The minimum of a quadratic under quadratic constraints, by sequential quadratic programming.
#pragma once

#include <span>

#include "custom/search/quadratic_model.hpp"

namespace Atoll::custom {

struct ModelMinimum {
  Eigen::VectorXd point;        // it may not be finite
  Eigen::VectorXd multipliers;  // of the constraints
  bool is_within_reach;         // if not, the point only lies on the way
};

// The constraints hold where they are at most 0. The point lies within `radius` of the origin.
ModelMinimum minimum_of(const Quadratic& objective, std::span<const Quadratic> constraints, double radius);

}  // namespace Atoll::custom
