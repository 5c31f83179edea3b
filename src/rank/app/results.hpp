// A ranking run's metrics beside those of its baselines.
#pragma once

#include <filesystem>
#include <string>

#include "app/problem.hpp"
#include "io/json.hpp"
#include "rank/solve.hpp"

namespace Atoll::rank {

// Writes per-query.csv.
Output ranking_output(const RankResult& result, const std::filesystem::path& folder);

// Its parts that say whether the run helped: the model against the one that it is compared with.

// The `comparison` of result.json.
Json comparison_fields(const RankResult& result);

// A line for each part that the model was not fitted to or, failing those, for the last part.
std::string comparison_text(const RankResult& result);

// per-query.csv
std::string per_query_table(const RankResult& result);

// Its parts for rank.secondary: front.csv and a model's file for each point, the `front` of result.json, and
// a table.
std::vector<std::string> front_file_names();
void write_front(const RankResult& result, const ColumnNames& columns, const std::filesystem::path& folder);
Json front_fields(const RankResult& result, const std::string& secondary);
std::string front_text(const RankResult& result, const std::string& secondary);

}  // namespace Atoll::rank
