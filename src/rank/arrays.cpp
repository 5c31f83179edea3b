// Ranking data and models to and from plain arrays and strings, with the checks that files get.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "rank/formula/parser.hpp"
#include "rank/io/model_file.hpp"
#include "rank/solve.hpp"
#include "rank/sparse_matrix.hpp"

namespace Atoll {
namespace {

template <class Count>
void check_columns(Count columns) {
  if (columns >= 1 && columns <= rank::kHighestFeatureId) return;
  throw InputError(
      fmt::format("there are {} columns; the limits are 1 and {}", columns, rank::kHighestFeatureId));
}

FeatureRows rows_in(const std::vector<float>& features, int columns) {
  check_columns(columns);
  if (features.size() % columns != 0) {
    throw InputError(
        fmt::format("{} feature values do not fill rows of {} columns", features.size(), columns));
  }
  return {features.size() / columns, std::size_t(columns),
          [&features, columns](std::size_t row, float* values) {
            std::copy_n(&features[row * columns], columns, values);
          }};
}

void read_finite_row(const FeatureRows& features, std::size_t row, float* values) {
  features.read(row, values);
  const float* const bad =
      std::find_if_not(values, values + features.columns, [](float value) { return std::isfinite(value); });
  if (bad == values + features.columns) return;
  throw InputError(
      fmt::format("row {}, column {} is {}; give a finite number, or 0 for none", row, bad - values, *bad));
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

// Calls score(document) for each row.
template <class Score>
std::vector<double> score_rows(const rank::Model& model, const FeatureRows& features, const Score& score) {
  std::vector<float> by_id(model.width);
  std::vector<double> scores(features.rows);
  for (std::size_t row = 0; row < features.rows; ++row) {
    read_finite_row(features, row, &by_id[model.first_id]);
    scores[row] = score(rank::Document{by_id.data()});
  }
  return scores;
}

}  // namespace

rank::Dataset dataset_from_rows(const FeatureRows& features, const std::vector<float>& labels,
                                const std::vector<std::int64_t>& queries) {
  check_columns(features.columns);
  if (constexpr std::size_t kMaxRows = std::numeric_limits<int>::max(); features.rows > kMaxRows)
    throw InputError(fmt::format("there are {} rows; the limit is {}", features.rows, kMaxRows));
  rank::Dataset data;
  data.path = "the arrays";
  data.rows = static_cast<int>(features.rows);
  data.width = static_cast<int>(features.columns) + 1;
  check_judgments(labels, queries, data.rows);

  auto storage = std::make_shared<std::vector<std::vector<float>>>();
  std::vector<float>& values = storage->emplace_back(features.rows * data.width);
  for (std::size_t row = 0; row < features.rows; ++row)
    read_finite_row(features, row, &values[row * data.width + 1]);
  for (const std::vector<int>& rows : group_rows(queries)) {
    data.queries.push_back(
        {std::to_string(queries[rows.front()]), data.size(), data.size() + static_cast<int>(rows.size())});
    for (const int row : rows)
      data.documents.push_back(
          {&values[std::size_t(row) * data.width], std::abs(labels[row]), row});  // -0 is 0
  }
  data.storage = std::move(storage);
  return data;
}

rank::Dataset dataset_from_arrays(const std::vector<float>& features, int columns,
                                  const std::vector<float>& labels,
                                  const std::vector<std::int64_t>& queries) {
  return dataset_from_rows(rows_in(features, columns), labels, queries);
}

std::vector<float> features_by_row(const rank::Dataset& data) {
  const std::size_t columns = data.width - data.first_id;
  std::vector<float> features(data.rows * columns);
  for (const rank::Document& document : data.documents) {
    float* const values = features.data() + document.row * columns;
    if (!data.is_sparse()) {
      std::copy_n(document.features + data.first_id, columns, values);
      continue;
    }
    const rank::SparseRow row = sparse_features_of(data, document);
    for (int entry = 0; entry < row.size(); ++entry)
      values[row.indices[entry] - data.first_id] = row.values[entry];
  }
  return features;
}

std::vector<double> predict(const rank::Model& model, const FeatureRows& features) {
  if (const std::size_t expected = model.width - model.first_id; features.columns != expected)
    throw InputError(
        fmt::format("there are {} columns, and the model was trained on {}", features.columns, expected));
  if (model.kind == rank::ModelKind::kFusion) throw InputError("this model combines runs; call fuse()");
  if (model.kind != rank::ModelKind::kFormula) {
    return score_rows(model, features, [&](const rank::Document& document) {
      double score = model.bias;
      for (const rank::Term& term : model.terms)
        score +=
            term.at(0 <= term.feature && term.feature < model.width ? document.features[term.feature] : 0);
      return score;
    });
  }
  const rank::Expression expression = parse_formula(model);
  const std::vector<double> parameters = model.parameter_values();
  rank::Evaluator evaluator(expression, parameters);
  rank::Dataset shape;
  shape.width = model.width;
  return score_rows(model, features, [&](const rank::Document& document) {
    return evaluator.value_of(expression.root(), shape, document);
  });
}

std::vector<double> predict(const rank::Model& model, const std::vector<float>& features, int columns) {
  return predict(model, rows_in(features, columns));
}

std::string format_model(const rank::Model& model) { return rank::model_to_json(model); }

rank::Model parse_model(const std::string& json) { return rank::model_from_json(json, "the model"); }

}  // namespace Atoll
