#include "rank/app/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "rank/feature_blocks.hpp"
#include "rank/io/model_file.hpp"
#include "rank/io/reader.hpp"
#include "rank/io/trec_files.hpp"
#include "rank/training/prepare.hpp"
#include "support/text.hpp"

namespace Atoll::rank {

ColumnNames column_names(const Settings& input) {
  ColumnNames columns{input.label_column.value_or(""),
                      input.query_column.value_or(""),
                      {},
                      input.weight_column.value_or(""),
                      input.position_column.value_or(""),
                      input.impressions_column.value_or("")};
  const std::string ignored = input.ignore_columns.value_or("");
  for (const std::string_view name : split(ignored, ',')) {
    if (!trim(name).empty()) columns.ignored.emplace_back(trim(name));
  }
  return columns;
}

ColumnNames columns_to_record(const Settings& input) {
  const ColumnNames all = column_names(input);
  ColumnNames recorded{all.label, all.query, all.ignored};
  for (const std::string& name : {all.weight, all.position, all.impressions}) {
    if (!name.empty()) recorded.ignored.push_back(name);
  }
  return recorded;
}

RankingData read_ranking_data(const Settings& settings, const std::string& encoding, const Session& session) {
  ReadOptions options;
  options.columns = column_names(settings);
  options.encoding = encoding;
  options.keep_document_names = true;
  options.checks = settings.options.data_checks();
  options.threads = session.placement().threads;
  options.memory = session.placement().host_memory;
  const auto read = [&](const char* key, const std::filesystem::path& file) {
    Dataset part = read_with_progress(file, options, session.observer());
    session.observer().note(
        fmt::format("{} has {} rows in {} queries{}", key, part.size(), part.queries.size(),
                    part.label_name.empty() ? "" : ", labelled by " + quote(part.label_name)));
    options.memory -= std::min(options.memory, feature_bytes(part));
    return part;
  };

  std::optional<Model> baseline = read_baseline(settings);
  RankingData data{.train = read("rank.train", settings.train.value_or("")), .baseline = std::move(baseline)};
  options.width = data.train.width;
  options.feature_names = data.train.feature_names;
  options.first_id = data.train.first_id;
  options.needed_features = needed_features(data.train, settings.options.rank);
  if (settings.valid) data.valid = read("rank.valid", *settings.valid);
  if (settings.test && session.communicator().is_root()) data.test = read("rank.test", *settings.test);
  return data;
}

std::optional<Model> read_baseline(const Settings& settings) {
  return settings.baseline ? std::optional(read_model(*settings.baseline)) : std::nullopt;
}

std::vector<TrecTable> read_runs(const std::vector<std::filesystem::path>& paths, const std::string& encoding,
                                 const DataChecks& checks) {
  std::vector<TrecTable> runs(paths.size());
  std::ranges::transform(paths, runs.begin(),
                         [&](const auto& path) { return read_run(path, encoding, checks); });
  return runs;
}

Dataset read_with_progress(const std::filesystem::path& path, ReadOptions options, Observer& observer) {
  options.progress = [&](double fraction) {
    observer.activity("reading " + path.filename().string(), fraction);
  };

  try {
    return read_dataset(path, options);
  } catch (const std::bad_alloc&) {
    throw RunError(path.string() +
                   ": out of memory while reading it; use fewer rows or features, or fewer ranks on a node");
  }
}

}  // namespace Atoll::rank
