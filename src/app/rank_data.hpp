// The data of a ranking run: loaded, checked, and split into its roles.
#pragma once

#include <optional>

#include "app/job.hpp"
#include "rank/io/read_options.hpp"
#include "rank/metrics.hpp"

namespace Atoll {

struct RankData {
  rank::Dataset train;
  std::optional<rank::Dataset> valid;
  std::optional<rank::Dataset> test;  // on the root rank only
  bool held_out = false;              // whether `valid` was taken from the training file
  rank::ColumnNames columns;
};

// Also resolves rank.choose.
RankData load_rank_data(const JobSetting& setting, const rank::Metric& fitness);

// Reads a file with its progress and its warnings on the console.
rank::Dataset read_with_progress(const std::filesystem::path& path, rank::ReadOptions options,
                                 Console& console);

}  // namespace Atoll
