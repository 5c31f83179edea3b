// The seed of evolution: ridge regression of ScoringData::regression_target() on the rows. For a ranking
// metric, both are centred per query.
#pragma once

#include <functional>
#include <vector>

#include "rank/scoring/scoring_data.hpp"
#include "rank/training/constraints.hpp"

namespace Atoll::rank {

// The penalty is `strength` times columns over queries, as for a prior that spreads a fixed signal over the
// columns while each query brings its own noise. Returns a genome, the same for any number of threads.
// `interrupted` is polled between passes over the data, and ends the fit with the solution so far.
// Under a cap, features are chosen by forward selection.
std::vector<float> ridge(const ScoringData& scoring, double strength, int threads,
                         const std::function<bool()>& interrupted = {}, const Constraints& constraints = {});

}  // namespace Atoll::rank
