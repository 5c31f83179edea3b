// A ranking run's metrics beside those of its baselines.
#pragma once

#include <string>

#include "api/rank.hpp"
#include "io/json.hpp"

namespace Atoll {

// For result.json.
Json ranking_fields(const RankResult& result);

// The fitness of each model on each part of the data, for standard output.
std::string ranking_table(const RankResult& result);

}  // namespace Atoll
