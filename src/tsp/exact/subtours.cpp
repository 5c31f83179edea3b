#include "tsp/exact/subtours.hpp"

#include <algorithm>
#include <utility>

namespace Atoll::tsp {
namespace {

// Two cities of different subtours swap their successors.
struct SuccessorSwap {
  Cost cost = kForbidden;
  int inside = kNoCity;
  int outside = kNoCity;
};

SuccessorSwap cheapest_swap(const ArcCosts& costs, const std::vector<int>& successors,
                            const std::vector<int>& subtour, const Subtours& others) {
  SuccessorSwap cheapest;
  for (const std::vector<int>& other : others) {
    for (const int outside : other) {
      for (const int inside : subtour) {
        const Cost cost = costs(inside, successors[outside]) + costs(outside, successors[inside]) -
                          costs(inside, successors[inside]) - costs(outside, successors[outside]);
        if (cost < cheapest.cost) cheapest = {cost, inside, outside};
      }
    }
  }
  return cheapest;
}

}  // namespace

Subtours subtours_of(const std::vector<int>& successors) {
  Subtours subtours;
  std::vector<bool> seen(successors.size());
  for (int first = 0; first < std::ssize(successors); ++first) {
    if (seen[first]) continue;
    std::vector<int>& subtour = subtours.emplace_back();
    for (int city = first; !seen[city]; city = successors[city]) {
      seen[city] = true;
      subtour.push_back(city);
    }
  }
  return subtours;
}

std::optional<PatchedTour> patch_subtours(const ArcCosts& costs, const Assignment& assignment, Cost limit) {
  std::vector<int> successors = assignment.successors;
  for (Cost length = assignment.bound; length < limit;) {
    Subtours subtours = subtours_of(successors);
    const auto smallest = std::ranges::min_element(subtours, {}, std::ranges::size);
    std::vector<int> subtour = std::move(*smallest);
    subtours.erase(smallest);
    if (subtours.empty()) return PatchedTour{std::move(subtour), length};

    const SuccessorSwap cheapest = cheapest_swap(costs, successors, subtour, subtours);
    if (cheapest.inside == kNoCity) break;
    std::swap(successors[cheapest.inside], successors[cheapest.outside]);
    length += cheapest.cost;
  }
  return std::nullopt;
}

}  // namespace Atoll::tsp
