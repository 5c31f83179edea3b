#include "run/rank_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "rank/feature_blocks.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/reader.hpp"
#include "rank/io/trec_files.hpp"
#include "support/text.hpp"

namespace Atoll {

rank::ColumnNames column_names(const RankInput& input) {
  rank::ColumnNames columns{input.label_column.value_or(""), input.query_column.value_or(""), {}};
  const std::string ignored = input.ignore_columns.value_or("");
  for (const std::string_view name : split(ignored, ',')) {
    if (!trim(name).empty()) columns.ignored.emplace_back(trim(name));
  }
  return columns;
}

RankingData read_ranking_data(const Config& config, const Session& session) {
  rank::ReadOptions options;
  options.columns = column_names(config.settings().rank);
  options.threads = session.placement().threads;
  options.memory = session.placement().host_memory;
  const auto read = [&](const char* key) {
    rank::Dataset part = read_with_progress(config.text(key), options, session.observer());
    session.observer().note(
        fmt::format("{} has {} rows in {} queries{}", key, part.size(), part.queries.size(),
                    part.label_name.empty() ? "" : ", labelled by " + quote(part.label_name)));
    options.memory -= std::min(options.memory, feature_bytes(part));
    return part;
  };

  std::optional<rank::Model> baseline = read_baseline(config);
  RankingData data{.train = read("rank.train"), .baseline = std::move(baseline)};
  options.width = data.train.width;
  options.feature_names = data.train.feature_names;
  if (config.has("rank.valid")) data.valid = read("rank.valid");
  if (config.has("rank.test") && session.communicator().is_root()) data.test = read("rank.test");
  return data;
}

std::optional<rank::Model> read_baseline(const Config& config) {
  if (!config.has("rank.baseline")) return std::nullopt;
  return rank::read_model(config.text("rank.baseline"));
}

std::vector<rank::TrecTable> read_runs(const std::vector<std::filesystem::path>& paths) {
  std::vector<rank::TrecTable> runs(paths.size());
  std::ranges::transform(paths, runs.begin(), rank::read_run);
  return runs;
}

rank::Dataset read_with_progress(const std::filesystem::path& path, rank::ReadOptions options,
                                 Observer& observer) {
  options.progress = [&](double fraction) {
    observer.activity("reading " + path.filename().string(), fraction);
  };
  options.warn = [&](const std::string& message) { observer.warn(message); };
  try {
    return rank::read_dataset(path, options);
  } catch (const std::bad_alloc&) {
    throw RunError(path.string() +
                   ": out of memory while reading it; use fewer rows or features, or fewer ranks on a node");
  }
}

}  // namespace Atoll
