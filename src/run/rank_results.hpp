// A ranking run's metrics beside those of its baselines.
#pragma once

#include <filesystem>

#include "api/rank.hpp"
#include "run/job.hpp"

namespace Atoll {

// Writes per-query.csv, and returns the fields of result.json and the text for standard output.
JobOutput ranking_output(const RankResult& result, const std::filesystem::path& folder);

}  // namespace Atoll
