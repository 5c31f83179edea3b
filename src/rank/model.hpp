// A ranking model on raw features: a bias plus one term for each feature that it uses, a formula, or weights
// for runs. Installed, so limited to C++17.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/evolution/parameter.hpp"
#include "rank/dataset.hpp"

namespace Atoll::rank {

enum class ModelKind { kLinear, kAdditive, kFormula, kFusion };

using Atoll::Parameter;

inline constexpr int kMaxRankConstant = 10'000;  // OpenSearch's limit

struct ParameterValue {
  std::string name;
  double value = 0;
};

// One feature's contribution: `weight` times its value in a linear model. In an additive model it is a
// piecewise-linear function through (knots[i], values[i]), constant beyond the outer knots.
struct Term {
  int feature = 0;
  double weight = 0;
  std::vector<double> knots = {};  // ascending
  std::vector<double> values = {};
  double influence = 0;  // roughly, the term's standard deviation over the training data

  double at(double value) const;
};

// For files with a header. An empty name leaves the column to be recognised by its usual names.
struct ColumnNames {
  std::string label;
  std::string query;
  std::vector<std::string> ignored;
  // These have no usual names, and a model records them as ignored.
  std::string weight = {};
  std::string position = {};
  std::string impressions = {};

  bool empty() const {
    return label.empty() && query.empty() && ignored.empty() && weight.empty() && position.empty() &&
           impressions.empty();
  }
};

struct Model {
  ModelKind kind = ModelKind::kLinear;
  std::string fitness;
  double bias = 0;
  std::vector<Term> terms;  // by ascending feature id

  // Of the training data.
  int first_id = 1;
  int width = 1;
  std::vector<std::string> feature_names;  // by id, or none
  ColumnNames columns;
  LabelRange labels;
  double lowest_score = 0;
  bool needs_double = false;  // whether a feature that it uses loses its order in a 32-bit float

  // Of a formula, whose terms only list its features.
  std::string formula = {};
  std::vector<ParameterValue> parameters = {};

  // Of a fusion, whose features are the runs: the k of weight / (k + rank), unless it sums their scores.
  std::optional<int> rank_constant = {};

  std::vector<double> parameter_values() const;

  // Applies score = factor * score + offset to a linear or additive model.
  void rescale(double factor, double offset);
};

// The scores in double precision, indexed by Document::row. Rows of the file that `data` lacks score 0.
// A formula may give NaN or an infinity.
std::vector<double> predict(const Model& model, const Dataset& data, int threads);

}  // namespace Atoll::rank
