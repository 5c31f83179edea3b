#include "rank/training/split.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace Atoll::rank {
namespace {

// Fewer validation queries than this would choose by chance.
constexpr int kMinHeldOut = 5;

void check_labels(const Dataset& data, const Metric& fitness) {
  if (fitness.ranks()) {
    const float highest = label_range(data).highest;
    if (highest == 0) {
      throw InputError(data.path,
                       "every label is 0, so no document is relevant; check which column is the label");
    }
    if (fitness.is_graded() || is_relevant(highest)) return;
    throw InputError(
        data.path, fmt::format("no label reaches 1, so {} finds no document relevant; use "
                               "rank.fitness=ndcg@10, which counts any label above 0, or scale the labels up",
                               name_of(fitness)));
  }
  const auto fraction = std::ranges::find_if(
      data.documents, [](const Document& document) { return document.label != std::floor(document.label); });
  if (fraction == data.documents.end()) return;
  throw InputError(data.path,
                   fmt::format("row {} has the label {}, and accuracy needs integers; round them, or "
                               "use rank.fitness=ndcg@10",
                               fraction->row + 1, fraction->label));
}

void hold_out_queries(RankingData& data, const Metric& fitness, Options& options, Observer& observer) {
  const auto queries = static_cast<int>(data.train.queries.size());
  const auto count = static_cast<int>(options.rank.holdout * queries);
  if (!options.rank.choose && fitness.ranks() && count < kMinHeldOut) {
    observer.warn(
        fmt::format("{} queries are too few to hold any out, so the model is the fittest on "
                    "them and may not generalise",
                    queries));
  }
  const ChooseOn automatic = fitness.ranks() && count >= kMinHeldOut ? ChooseOn::kValid : ChooseOn::kTrain;
  if (resolve(options.rank.choose, automatic) == ChooseOn::kTrain) return;
  if (count == 0) {
    throw OptionError("rank.choose",
                      fmt::format("rank.holdout leaves none of the {} queries to choose on; give "
                                  "rank.valid, or use rank.choose=train",
                                  queries));
  }
  std::tie(data.train, data.valid) = hold_out(data.train, count, options.seed);
  observer.note(
      fmt::format("there is no rank.valid, so {} of the {} training queries are held out to choose the model",
                  count, queries));
}

}  // namespace

Split split_ranking_data(RankingData data, Options& options, Observer& observer) {
  const Metric fitness = parse_metric(options.rank.fitness).value();
  const bool is_valid_given = data.valid.has_value();
  check_labels(data.train, fitness);
  if (data.valid) {
    check_labels(*data.valid, fitness);
    resolve(options.rank.choose, ChooseOn::kValid);
  } else {
    hold_out_queries(data, fitness, options, observer);
  }
  const bool validates = data.valid && options.rank.choose == ChooseOn::kValid;
  const bool held_out = data.valid && !is_valid_given;
  const LabelRange labels = label_range(data.train);
  return {std::move(data), fitness, options.rank.empty_queries, options.rank.ties, labels, validates,
          held_out,        observer};
}

Split split_fold(RankingData data, int fold, Options& options) {
  const int folds = options.rank.folds.value();
  if (std::ssize(data.train.queries) < folds)
    throw OptionError("rank.folds",
                      fmt::format("there are only {} training queries; lower it", data.train.queries.size()));
  data.baseline.reset();  // it may have been fitted to the fold's own queries
  std::tie(data.train, data.test) = hold_out_fold(data.train, fold, folds, options.seed);
  try {
    return split_ranking_data(std::move(data), options, Observer::none());
  } catch (const InputError& error) {
    throw OptionError("rank.folds", fmt::format("without fold {}, {}", fold + 1, error.what()));
  }
}

InputError nothing_to_learn(const Dataset& train) {
  return {train.path,
          "there is nothing to learn: no query has documents that differ both in relevance "
          "and in the first seven digits of a feature; check which column is the label and which the query"};
}

}  // namespace Atoll::rank
