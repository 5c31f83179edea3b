// The door for all ranking data, from files, arrays or runs: the data checks, and the form in which it is
// trained on.
#pragma once

#include <vector>

#include "rank/solve.hpp"

namespace Atoll::rank {

struct Prepared {
  // Each part has its labels, its gain and its secondary feature, and is in canonical order, and the baseline
  // has the data's feature ids.
  RankingData data;
  // As rank/fine_features.hpp describes them.
  std::vector<int> fine_features;
  std::optional<PositionBias> position_bias;
};

// Resolves rank.gain. Throws InputError.
Prepared prepare(RankingData data, Options& options, int threads, Observer& observer);

// Whether the parts' fine features then have query bases.
bool has_query_bases(const Dataset& train, const RankOptions& options);

// The ids of the features that a formula or rank.secondary names, or without a formula all.
std::vector<int> needed_features(const Dataset& train, const RankOptions& options);

}  // namespace Atoll::rank
