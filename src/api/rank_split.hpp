// Checks ranking data against the fitness, and decides which queries train the model and which choose it.
#pragma once

#include "api/rank.hpp"
#include "rank/metrics.hpp"

namespace Atoll {

// Resolves rank.choose. Where that needs validation queries and the data has none, they are taken from the
// training part.
RankingData split_ranking_data(RankingData data, const rank::Metric& fitness, Options& options,
                               Observer& observer);

}  // namespace Atoll
