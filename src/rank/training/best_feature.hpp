// The baseline of ranking by one raw feature.
#pragma once

#include <functional>

#include "rank/model.hpp"
#include "rank/scoring/scoring_data.hpp"
#include "rank/training/constraints.hpp"

namespace Atoll::rank {

// The feature of the basis, with weight 1 or -1 as the constraints allow, that has the best fitness on its
// own; of several, the lowest id. As in the fitness, tied documents rank worst first, so the file's order
// earns a feature nothing. `scoring` must be for a ranking metric. The time is linear in the stored values,
// up to sorting. `interrupted` is polled between groups of queries, and leaves the choice to the queries seen
// so far.
Term best_single_feature(const ScoringData& scoring, int threads,
                         const std::function<bool()>& interrupted = {}, const Constraints& constraints = {});

}  // namespace Atoll::rank
