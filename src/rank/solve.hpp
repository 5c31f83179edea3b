// Learning to rank, in memory. This header is installed, and so C++17.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "all_options.hpp"
#include "rank/dataset.hpp"
#include "rank/model.hpp"

namespace Atoll {

class Communicator;

// Copies judged documents into a data set. `features` holds them row after row, with `columns` values each,
// and column j becomes feature j + 1, as in a table. Rows with equal `queries` form a query and need not be
// adjacent. Throws InputError for a value that a file could not hold.
rank::Dataset dataset_from_arrays(const std::vector<float>& features, int columns,
                                  const std::vector<float>& labels, const std::vector<std::int64_t>& queries);

// Features that lie elsewhere, in any type or layout. read(row, values) fills in `columns` values.
struct FeatureRows {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::function<void(std::size_t row, float* values)> read;
  // Unless empty, it gives a value in full. It is asked for those too large for a float to keep their digits,
  // such as timestamps.
  std::function<double(std::size_t row, std::size_t column)> read_exact = {};
};

// As dataset_from_arrays, without a copy in between.
rank::Dataset dataset_from_rows(const FeatureRows& features, const std::vector<float>& labels,
                                const std::vector<std::int64_t>& queries);

// A data set's features, laid out as for dataset_from_arrays. `Real` is float or double.
template <class Real = float>
std::vector<Real> features_by_row(const rank::Dataset& data);

// Copies of a data set share its features, so this is cheap to make.
struct RankingData {
  rank::Dataset train;
  std::optional<rank::Dataset> valid = {};   // chooses the model; without it, training queries are held out
  std::optional<rank::Dataset> test = {};    // is only reported on
  std::optional<rank::Model> baseline = {};  // the present model, to start from and to be tested against
};

struct MetricValue {
  std::string metric;  // as in "ndcg@10"
  double value = 0;
};

// A model's metrics on one part of the data, in double precision.
struct PartMetrics {
  std::string part;  // "train", "valid", "test", or "folds" for the training queries under cross-validation
  int rows = 0;
  int queries = 0;
  double fitness = 0;
  std::vector<MetricValue> metrics;  // the fitness among them
};

// The training part comes first.
struct EvaluatedModel {
  rank::Model model;
  std::vector<PartMetrics> parts;
};

// How an evolved model that fell short of a baseline was made to reach it.
struct BaselineBlend {
  std::string baseline;  // "ridge_seed", "best_feature", "majority_label", or a NamedBaseline's
  double weight = 0;     // of the baseline; at 1, the model is the baseline
};

struct NamedBaseline {
  // "baseline" for the user's; "lambdarank_seed"; "start" for a formula; "equal_weights", "rrf" and
  // "best_run" for a fusion.
  std::string name;
  EvaluatedModel evaluated;
};

// One query's fitness.
struct QueryFitness {
  std::string query;
  double model = 0;
  double reference = 0;
  double weight = 1;
};

// A query whose fitness has moved much, with its first results under the two models.
struct MovedQuery : QueryFitness {
  struct Result {
    std::string document;  // its name, or else its row
    float label = 0;       // in a log, its corrected click rate
  };

  std::string text = {};  // if the data has it beside the query's id
  std::vector<Result> before = {};
  std::vector<Result> after = {};
};

// The model against another on one part of the data, by Student's paired t-test. The interval and the p-value
// are NaN for a single query.
struct Comparison {
  std::string part;
  double gain = 0;  // in the fitness
  double low = 0;   // the gain's 95% confidence interval
  double high = 0;
  double p_value = 1;                 // two-sided
  std::vector<QueryFitness> queries;  // all but those that are skipped, by name
  double mean_loss = 0;               // over all of them, a gain counting as no loss
  // Those that gained or lost most, by their weighted change.
  std::vector<MovedQuery> most_gained = {};
  std::vector<MovedQuery> most_lost = {};
};

// A model that no other beats in both the fitness and the secondary sum, on the part that chooses.
struct FrontPoint {
  struct Figures {
    std::string part;
    double fitness = 0;
    double secondary = 0;  // in the feature's own units and sign
  };

  rank::Model model;
  std::vector<Figures> parts;
};

// How likely a result is to be looked at, beside the first.
struct PositionBias {
  std::string source;  // "given"; "moves", of documents between positions; or "grades", of the click rates
  std::vector<double> by_position;
};

// One of a formula's parameters, with the others at their tuned values. Fitness is that of the search, on the
// part that chose the model.
struct ParameterEffect {
  struct Point {
    double value = 0;
    double fitness = 0;
  };

  rank::Parameter parameter;  // with the start that was used
  double value = 0;
  double gain = 0;           // over the fitness at its start; NaN if the formula is not finite there
  std::vector<Point> curve;  // across its range, for the parameters that gain most
};

// On the part that chose it, a linear or additive model's fitness is at least that of every simple model.
struct RankResult : EvaluatedModel {
  // The simple models to compare with, on the first rank only.
  std::optional<EvaluatedModel> ridge_seed;      // unless rank.start is random
  std::optional<EvaluatedModel> best_feature;    // for a ranking metric
  std::optional<EvaluatedModel> majority_label;  // for accuracy
  std::optional<BaselineBlend> blend;

  bool held_out = false;   // whether the "valid" part was taken from the training data
  std::string convention;  // how the metrics treat gains, ties and empty queries, in words
  RunSummary run;

  // These too are on the first rank only.
  std::vector<NamedBaseline> baselines = {};
  std::string compared_with = {};             // the name of a baseline or of a simple model
  std::vector<Comparison> comparisons = {};   // for each part
  std::vector<double> fold_fitness = {};      // with rank.folds
  std::vector<ParameterEffect> effects = {};  // of a formula

  // With rank.secondary: from the most relevant model on, and which of them is the result's.
  std::vector<FrontPoint> front = {};
  std::size_t chosen_point = 0;
  std::optional<PositionBias> position_bias = {};  // of a click log
};

// Throws InputError for bad data or options. With a communicator, all of its ranks call this with the same
// options and the same training and validation data, and all get the model.
RankResult solve(const RankingData& data, const Options& options = {}, Observer& observer = Observer::none(),
                 Communicator* communicator = nullptr);

// One score for each row of `features`, which is laid out as for dataset_from_arrays.
std::vector<double> predict(const rank::Model& model, const std::vector<float>& features, int columns);
std::vector<double> predict(const rank::Model& model, const FeatureRows& features);

// The text of model.json, which the command line reads and writes. Parsing throws InputError.
std::string format_model(const rank::Model& model);
rank::Model parse_model(const std::string& json);

}  // namespace Atoll
