// Ranking data and models to and from plain arrays and strings, with the checks that files get.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "rank/feature_blocks.hpp"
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

// Calls add_offset(column, offset) for each value that has one.
template <class AddOffset>
void read_finite_row(const FeatureRows& features, std::size_t row, float* values,
                     const AddOffset& add_offset) {
  features.read(row, values);
  for (std::size_t column = 0; features.read_exact && column < features.columns; ++column) {
    if (std::abs(values[column]) < rank::kLargeValue) continue;
    if (const double offset = rank::offset_of(features.read_exact(row, column)); offset != 0)
      add_offset(static_cast<int>(column), offset);
  }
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

// Calls score(data, document) for each row, as the only one of its data.
template <class Score>
std::vector<double> score_rows(const rank::Model& model, const FeatureRows& features, const Score& score) {
  std::vector<float> by_id(model.width);
  std::vector<rank::Offset> offsets;
  std::vector<double> scores(features.rows);
  rank::Dataset data;
  data.width = model.width;
  data.rows = 1;
  for (std::size_t row = 0; row < features.rows; ++row) {
    offsets.clear();
    data.offsets = nullptr;
    read_finite_row(features, row, &by_id[model.first_id], [&](int column, double offset) {
      offsets.push_back({0, model.first_id + column, offset});
    });
    store_offsets(offsets, data);
    scores[row] = score(data, rank::Document{by_id.data()});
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
  std::vector<rank::Offset> offsets;
  for (int row = 0; row < data.rows; ++row) {
    read_finite_row(features, row, &values[std::size_t(row) * data.width + 1],
                    [&](int column, double offset) {
                      offsets.push_back({row, column + 1, offset});
                    });
  }
  store_offsets(offsets, data);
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

template <class Real>
std::vector<Real> features_by_row(const rank::Dataset& data) {
  const std::size_t columns = data.width - data.first_id;
  std::vector<Real> features(data.rows * columns);
  for (const rank::Document& document : data.documents) {
    const auto copy = [&](int id) {
      features[document.row * columns + id - data.first_id] =
          static_cast<Real>(feature_value(data, document, id));
    };
    if (data.is_sparse()) {
      std::ranges::for_each(sparse_features_of(data, document).indices, copy);
    } else {
      for (int id = data.first_id; id < data.width; ++id) copy(id);
    }
  }
  return features;
}

template std::vector<float> features_by_row(const rank::Dataset& data);
template std::vector<double> features_by_row(const rank::Dataset& data);

std::vector<double> predict(const rank::Model& model, const FeatureRows& features) {
  if (const std::size_t expected = model.width - model.first_id; features.columns != expected)
    throw InputError(
        fmt::format("there are {} columns, and the model was trained on {}", features.columns, expected));
  if (model.kind == rank::ModelKind::kFusion) throw InputError("this model combines runs; call fuse()");
  if (model.kind != rank::ModelKind::kFormula) {
    return score_rows(model, features, [&](const rank::Dataset& data, const rank::Document& document) {
      double score = model.bias;
      for (const rank::Term& term : model.terms)
        score += term.at(term.feature < 0 ? 0 : feature_value(data, document, term.feature));
      return score;
    });
  }
  const rank::Expression expression = parse_formula(model);
  const std::vector<double> parameters = model.parameter_values();
  rank::Evaluator evaluator(expression, parameters);
  return score_rows(model, features, [&](const rank::Dataset& data, const rank::Document& document) {
    return evaluator.value_of(expression.root(), data, document);
  });
}

std::vector<double> predict(const rank::Model& model, const std::vector<float>& features, int columns) {
  return predict(model, rows_in(features, columns));
}

std::string format_model(const rank::Model& model) { return rank::model_to_json(model); }

rank::Model parse_model(const std::string& json) { return rank::model_from_json(json, "the model"); }

}  // namespace Atoll
