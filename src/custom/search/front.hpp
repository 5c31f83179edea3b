// The points that no other dominates.
#pragma once

#include <span>
#include <vector>

namespace Atoll::custom {

// Takes each point's objective values. Returns indices, by rising values; of equal points, the first. The
// time is that of sorting, times a logarithm for each objective beyond two.
std::vector<int> pareto_front(const std::vector<std::span<const double>>& points);

}  // namespace Atoll::custom
