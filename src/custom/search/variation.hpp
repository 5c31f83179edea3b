// The ways in which a population makes a point from others.
#pragma once

#include <vector>

#include "custom/search/space.hpp"

namespace Atoll::custom {

enum class Operator {
  kCrossover,   // takes each parameter from either parent, or from near them
  kMutation,    // changes a few numbers or choices
  kDifference,  // moves all numbers along the line between two other points
  kInversion,   // these three change a permutation
  kSwap,
  kShift,
};

// Those that can change a point of the space.
std::vector<Operator> operators_for(const Space& space);

struct Parents {
  const Point& mother;
  const Point& father;
  const Point& bystander;
};

// A variant of the mother.
Point vary(const Space& space, Operator chosen, const Parents& parents, Random& random);

}  // namespace Atoll::custom
