// Ranking data and models to and from plain arrays and strings, with the checks that files get.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "api/rank.hpp"
#include "rank/formula/parser.hpp"
#include "rank/io/model_file.hpp"

namespace Atoll {
namespace {

// Returns the number of rows.
int check_features(const std::vector<float>& features, int columns) {
  if (columns < 1 || columns > rank::kHighestFeatureId) {
    throw InputError(
        fmt::format("there are {} columns; the limits are 1 and {}", columns, rank::kHighestFeatureId));
  }
  if (features.size() % columns != 0) {
    throw InputError(
        fmt::format("{} feature values do not fill rows of {} columns", features.size(), columns));
  }
  const std::size_t rows = features.size() / columns;
  if (constexpr std::size_t kMaxRows = std::numeric_limits<int>::max(); rows > kMaxRows) {
    throw InputError(fmt::format("there are {} rows; the limit is {}", rows, kMaxRows));
  }
  const auto bad = std::ranges::find_if_not(features, [](float value) { return std::isfinite(value); });
  if (bad != features.end()) {
    const auto index = bad - features.begin();
    throw InputError(fmt::format("row {}, column {} is {}; give a finite number, or 0 for none",
                                 index / columns, index % columns, *bad));
  }
  return static_cast<int>(rows);
}

void check_judgments(const std::vector<float>& labels, const std::vector<std::int64_t>& queries, int rows) {
  if (rows == 0) throw InputError("there are no rows; give at least one judged document");
  if (std::ssize(labels) != rows || std::ssize(queries) != rows) {
    throw InputError(
        fmt::format("there are {} rows of features, {} labels and {} query ids; give as many of each", rows,
                    labels.size(), queries.size()));
  }
  for (int row = 0; row < rows; ++row) {
    if (0 <= labels[row] && labels[row] <= rank::kHighestLabel) continue;
    throw InputError(fmt::format("row {} has the label {}; give a relevance from 0 to {}", row, labels[row],
                                 rank::kHighestLabel));
  }
}

// Each query's rows, with the queries in the order of their first rows.
std::vector<std::vector<int>> group_rows(const std::vector<std::int64_t>& queries) {
  std::vector<std::vector<int>> groups;
  std::unordered_map<std::int64_t, std::size_t> group_of;
  for (int row = 0; row < std::ssize(queries); ++row) {
    const auto [entry, is_new] = group_of.try_emplace(queries[row], groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(row);
  }
  return groups;
}

std::vector<double> predict_by_formula(const rank::Model& model, const std::vector<float>& features, int rows,
                                       int columns) {
  const rank::Expression expression = parse_formula(model);
  const std::vector<double> parameters = model.parameter_values();
  rank::Evaluator evaluator(expression, parameters);
  rank::Dataset shape;
  shape.width = model.width;
  std::vector<float> by_id(model.width);
  std::vector<double> scores(rows);
  for (int row = 0; row < rows; ++row) {
    std::copy_n(&features[std::size_t(row) * columns], columns, &by_id[model.first_id]);
    scores[row] = evaluator.value_of(expression.root(), shape, {by_id.data()});
  }
  return scores;
}

}  // namespace

rank::Dataset dataset_from_arrays(const std::vector<float>& features, int columns,
                                  const std::vector<float>& labels,
                                  const std::vector<std::int64_t>& queries) {
  rank::Dataset data;
  data.path = "the arrays";
  data.rows = check_features(features, columns);
  data.width = columns + 1;
  check_judgments(labels, queries, data.rows);

  auto storage = std::make_shared<std::vector<std::vector<float>>>();
  std::vector<float>& values = storage->emplace_back(std::size_t(data.rows) * data.width);
  for (const std::vector<int>& rows : group_rows(queries)) {
    data.queries.push_back(
        {std::to_string(queries[rows.front()]), data.size(), data.size() + static_cast<int>(rows.size())});
    for (const int row : rows) {
      float* const by_id = &values[std::size_t(row) * data.width];
      std::copy_n(&features[std::size_t(row) * columns], columns, by_id + 1);
      data.documents.push_back({by_id, std::abs(labels[row]), row});  // -0 is 0
    }
  }
  data.storage = std::move(storage);
  return data;
}

std::vector<double> predict(const rank::Model& model, const std::vector<float>& features, int columns) {
  const int rows = check_features(features, columns);
  if (const int expected = model.width - model.first_id; columns != expected) {
    throw InputError(fmt::format("there are {} columns, and the model was trained on {}", columns, expected));
  }
  if (model.kind == rank::ModelKind::kFusion) throw InputError("this model combines runs; call fuse()");
  if (model.kind == rank::ModelKind::kFormula) return predict_by_formula(model, features, rows, columns);
  std::vector<double> scores(rows, model.bias);
  for (int row = 0; row < rows; ++row) {
    const float* const values = &features[std::size_t(row) * columns];
    for (const rank::Term& term : model.terms) {
      const int column = term.feature - model.first_id;
      scores[row] += term.at(0 <= column && column < columns ? values[column] : 0);
    }
  }
  return scores;
}

std::string format_model(const rank::Model& model) { return rank::model_to_json(model); }

rank::Model parse_model(const std::string& json) { return rank::model_from_json(json, "the model"); }

}  // namespace Atoll
