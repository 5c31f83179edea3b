#include "app/rank_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rank/io/reader.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

// Fewer validation queries than this would choose by chance.
constexpr int kMinHeldOut = 5;

rank::ColumnNames column_names(const Config& config) {
  const auto text = [&](const char* key) { return config.find<std::string>(key).value_or(""); };
  rank::ColumnNames columns{text("rank.label_column"), text("rank.query_column"), {}};
  const std::string ignored = text("rank.ignore_columns");
  for (const std::string_view name : split(ignored, ',')) {
    if (!trim(name).empty()) columns.ignored.emplace_back(trim(name));
  }
  return columns;
}

void check_labels(const rank::Dataset& data, const rank::Metric& fitness) {
  if (fitness.ranks()) {
    if (rank::is_relevant(rank::label_range(data).highest)) return;
    throw InputError(data.path,
                     "no label reaches 1, so no document is relevant; scale the labels up, as to 0 .. 4");
  }
  const auto fraction = std::ranges::find_if(data.documents, [](const rank::Document& document) {
    return document.label != std::floor(document.label);
  });
  if (fraction == data.documents.end()) return;
  throw InputError(data.path,
                   fmt::format("row {} has the label {}, and accuracy needs whole ones; round them, or "
                               "use rank.fitness=ndcg@10",
                               fraction->row + 1, fraction->label));
}

void hold_out_queries(const JobSetting& setting, const rank::Metric& fitness, RankData& data) {
  Config& config = setting.config;
  const auto queries = static_cast<int>(data.train.queries.size());
  const auto count = static_cast<int>(config.real("rank.holdout") * queries);
  config.resolve("rank.choose", std::string(fitness.ranks() && count >= kMinHeldOut ? "valid" : "train"));
  if (config.text("rank.choose") == "train") {
    if (!fitness.ranks() || config.given("rank.choose")) return;
    return setting.console.warn(
        fmt::format("{} queries are too few to hold any out, so the model is the fittest on "
                    "them and may not generalise",
                    queries));
  }
  if (count == 0) {
    config.reject("rank.choose", fmt::format("rank.holdout leaves none of the {} queries to choose on; give "
                                             "rank.valid, or use rank.choose=train",
                                             queries));
  }
  std::tie(data.train, data.valid) = rank::hold_out(data.train, count, config.integer("seed"));
  data.held_out = true;
  setting.console.note(
      fmt::format("there is no rank.valid, so {} of the {} training queries are held out to choose "
                  "the model",
                  count, queries));
}

}  // namespace

rank::Dataset read_with_progress(const std::filesystem::path& path, rank::ReadOptions options,
                                 Console& console) {
  options.progress = [&](double share) { console.activity("reading " + path.filename().string(), share); };
  options.warn = [&](const std::string& message) { console.warn(message); };
  return rank::read_dataset(path, options);
}

RankData load_rank_data(const JobSetting& setting, const rank::Metric& fitness) {
  Config& config = setting.config;
  rank::ReadOptions options;
  options.columns = column_names(config);
  options.threads = setting.placement.threads;
  options.memory = setting.placement.host_memory;
  const auto read = [&](const char* key) {
    rank::Dataset data = read_with_progress(config.path(key), options, setting.console);
    setting.console.note(
        fmt::format("{} has {} rows in {} queries{}", key, data.size(), data.queries.size(),
                    data.label_name.empty() ? "" : ", labelled by " + quote(data.label_name)));
    options.memory -= std::min(options.memory, sizeof(float) * data.size() * data.width);
    return data;
  };

  RankData data{read("rank.train"), {}, {}, false, options.columns};
  check_labels(data.train, fitness);
  options.width = data.train.width;
  options.feature_names = data.train.feature_names;
  if (config.has("rank.valid")) {
    check_labels(data.valid.emplace(read("rank.valid")), fitness);
    config.resolve("rank.choose", std::string("valid"));
  } else {
    hold_out_queries(setting, fitness, data);
  }
  if (config.has("rank.test") && setting.communicator.is_root()) data.test = read("rank.test");
  return data;
}

}  // namespace Atoll
