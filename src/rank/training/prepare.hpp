// The door for all ranking data, from files, arrays or runs: the data checks, and the form in which it is
// trained on.
#pragma once

#include <vector>

#include "rank/solve.hpp"

namespace Atoll::rank {

struct Prepared {
  // Each part has its gain and is in canonical order, and the baseline has the data's feature ids.
  RankingData data;
  // As rank/fine_features.hpp describes them.
  std::vector<int> fine_features;
};

// Resolves rank.gain. Throws InputError.
Prepared prepare(RankingData data, Options& options, int threads);

// Whether the parts' fine features then have query bases.
bool has_query_bases(const Dataset& train, const RankOptions& options);

// The ids of the features that a formula names, or else all.
std::vector<int> needed_features(const Dataset& train, const RankOptions& options);

}  // namespace Atoll::rank
