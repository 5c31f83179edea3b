// The cycles of an assignment, and Karp's way of patching them into a tour.
#pragma once

#include <optional>
#include <vector>

#include "tsp/exact/assignment.hpp"

namespace Atoll::tsp {

// Each lists its cities in their order.
using Subtours = std::vector<std::vector<int>>;

Subtours subtours_of(const std::vector<int>& successors);

struct PatchedTour {
  std::vector<int> cycle;
  Cost length;
};

// The smallest subtour is joined to another by the cheapest exchange of two successors, until one is left.
// Gives up once the length reaches the limit.
std::optional<PatchedTour> patch_subtours(const ArcCosts& costs, const Assignment& assignment, Cost limit);

}  // namespace Atoll::tsp
