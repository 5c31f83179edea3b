// From the rank keys to data sets.
#pragma once

#include <filesystem>

#include "api/rank_session.hpp"
#include "config/config.hpp"
#include "rank/io/read_options.hpp"

namespace Atoll {

rank::ColumnNames column_names(const RankInput& input);

// The test data is read on the root rank only.
RankingData read_ranking_data(const Config& config, const Session& session);

std::optional<rank::Model> read_baseline(const Config& config);
std::vector<rank::TrecTable> read_runs(const std::vector<std::filesystem::path>& paths);

// Reads one file, and passes its progress and its warnings on.
rank::Dataset read_with_progress(const std::filesystem::path& path, rank::ReadOptions options,
                                 Observer& observer);

}  // namespace Atoll
