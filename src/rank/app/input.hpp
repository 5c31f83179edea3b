// From the rank keys to data sets.
#pragma once

#include <filesystem>

#include "engine/session.hpp"
#include "rank/app/keys.hpp"
#include "rank/io/read_options.hpp"
#include "rank/solve.hpp"
#include "rank/trec.hpp"

namespace Atoll::rank {

ColumnNames column_names(const Settings& input);
// A model records these, so that `atoll predict` reads other files the same way.
ColumnNames columns_to_record(const Settings& input);

// The test data is read on the root rank only.
RankingData read_ranking_data(const Settings& settings, const std::string& encoding, const Session& session);

std::optional<Model> read_baseline(const Settings& settings);
std::vector<TrecTable> read_runs(const std::vector<std::filesystem::path>& paths, const std::string& encoding,
                                 const DataChecks& checks);

// Reads one file, and passes its progress on.
Dataset read_with_progress(const std::filesystem::path& path, ReadOptions options, Observer& observer);

}  // namespace Atoll::rank
