// Learning to rank, in memory. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/run_summary.hpp"
#include "rank/dataset.hpp"
#include "rank/model.hpp"

namespace Atoll {

class Communicator;

// Copies judged documents into a data set. `features` holds them row after row, with `columns` values each,
// and column j becomes feature j + 1, as in a table. Rows with equal `queries` form a query and need not be
// adjacent. Throws InputError for a value that a file could not hold.
rank::Dataset dataset_from_arrays(const std::vector<float>& features, int columns,
                                  const std::vector<float>& labels, const std::vector<std::int64_t>& queries);

// Copies of a data set share its features, so this is cheap to make.
struct RankingData {
  rank::Dataset train;
  std::optional<rank::Dataset> valid = {};  // chooses the model; without it, training queries are held out
  std::optional<rank::Dataset> test = {};   // is only reported on
};

struct MetricValue {
  std::string metric;  // as in "ndcg@10"
  double value = 0;
};

// A model's metrics on one part of the data, in double precision.
struct PartMetrics {
  std::string part;  // "train", "valid" or "test"
  int rows = 0;
  int queries = 0;
  double fitness = 0;
  std::vector<MetricValue> metrics;  // the fitness among them
};

// The training part comes first.
struct EvaluatedModel {
  rank::Model model;
  std::vector<PartMetrics> parts;
  // Set for a baseline that would lead the model only through the order of its tied scores. Its metrics are
  // then the means over ties in the data's order and in reverse.
  bool ties_averaged = false;
};

// How an evolved model that fell short of a baseline was made to reach it.
struct BaselineBlend {
  std::string baseline;  // "ridge_seed", "best_feature" or "majority_label"
  double weight = 0;     // of the baseline; at 1, the model is the baseline
};

// On the part that chose it, the model's fitness is at least that of every baseline.
struct RankResult : EvaluatedModel {
  // The simple models to compare with, on the first rank only.
  std::optional<EvaluatedModel> ridge_seed;      // unless rank.start is random
  std::optional<EvaluatedModel> best_feature;    // for a ranking metric
  std::optional<EvaluatedModel> majority_label;  // for accuracy
  std::optional<BaselineBlend> blend;

  bool held_out = false;   // whether the "valid" part was taken from the training data
  std::string convention;  // how the metrics treat gains, ties and empty queries, in words
  RunSummary run;
};

// Throws InputError for bad data or options. With a communicator, all of its ranks call this with the same
// options and the same training and validation data, and all get the model.
RankResult solve(const RankingData& data, const Options& options = {}, Observer& observer = Observer::none(),
                 Communicator* communicator = nullptr);

// One score for each row of `features`, which is laid out as for dataset_from_arrays.
std::vector<double> predict(const rank::Model& model, const std::vector<float>& features, int columns);

// The text of model.json, which the command line reads and writes. Parsing throws InputError.
std::string format_model(const rank::Model& model);
rank::Model parse_model(const std::string& json);

}  // namespace Atoll
