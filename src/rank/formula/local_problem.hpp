// Confines the search for a formula's parameters to where the searches for like aims have ended.
#pragma once

#include <span>
#include <vector>

#include "engine/evolution/cma_es.hpp"
#include "rank/training/trainer.hpp"

namespace Atoll::rank {

// This share of the way, on each interval's scale.
std::vector<double> point_between(std::span<const Interval> bounds, std::span<const double> from,
                                  std::span<const double> to, double share);

// It starts at the best of the known answers and of some points between the two neighbours. Its bounds are a
// box around that start and the neighbours, so its first steps are long only where those differ.
// Scores on the current GPU, if any. Throws RunError for an answer that is not within the problem's bounds.
CmaProblem narrowed(CmaProblem problem, const Neighbourhood& known);

}  // namespace Atoll::rank
