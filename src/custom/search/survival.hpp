// Which candidates stay in a population that has several objectives.
#pragma once

#include <span>
#include <vector>

#include "custom/search/method.hpp"

namespace Atoll::custom {

// The indices of `count` of the feasible points, whose objective values are given, the best first. The most
// dominated go first. Of the rest, those go that another point comes nearest to dominating, which favours
// both progress and an even spread. The best point for each objective stays. There may be a few hundred
// points.
std::vector<int> survivors(const std::vector<std::span<const double>>& points, int count);

}  // namespace Atoll::custom
