#include "rank/scoring/basis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/common/portable.hpp"
#include "kernels/rank/metric_spec.hpp"
#include "rank/scoring/feature_statistics.hpp"

namespace Atoll::rank {
namespace {

// Bounds that keep every standardised value and every product finite in single precision.
constexpr double kMinDeviation = 1e-30;
constexpr double kMaxDeviations = 1e6;
// A line runs this many times as far as the training values, since later timestamps lie beyond them.
constexpr double kLineReach = 4;

std::vector<Ramp> unclamped_features(int width) {
  std::vector<Ramp> ramps(width);
  for (int id = 0; id < width; ++id) ramps[id].feature = id;
  return ramps;
}

}  // namespace

Basis::Basis(const Dataset& train, ModelKind kind, bool ranking, int threads, int pieces,
             const std::vector<int>& with_bases)
    : kind_(kind), first_columns_(train.width + 1) {
  std::vector<Ramp> ramps =
      kind == ModelKind::kAdditive ? quantile_ramps(train, pieces, threads) : unclamped_features(train.width);
  for (const int id : with_bases) {
    std::erase_if(ramps, [&](const Ramp& ramp) { return ramp.feature == id; });
    ramps.insert(std::ranges::upper_bound(ramps, id, {}, &Ramp::feature), Ramp{id});
    for (const Document& document : train.documents)
      line_reaches_[id] =
          std::max(line_reaches_[id], kLineReach * std::abs(feature_value(train, document, id)));
  }
  const std::vector<RampStatistics> statistics = ramp_statistics(train, ramps, threads);
  for (std::size_t index = 0; index < ramps.size(); ++index) {
    const Ramp& ramp = ramps[index];
    const auto [mean, deviation, varies_in_a_query] = statistics[index];
    if (deviation < kMinDeviation || (ranking && !varies_in_a_query)) continue;
    const double max_distance = kMaxDeviations * deviation;
    add({.feature = ramp.feature,
         .low = static_cast<float>(std::max<double>(ramp.low, mean - max_distance)),
         .high = static_cast<float>(std::min<double>(ramp.high, mean + max_distance)),
         .centre = static_cast<float>(mean),
         .scale = static_cast<float>(1 / deviation)});
    ++first_columns_[ramp.feature + 1];
  }
  std::partial_sum(first_columns_.begin(), first_columns_.end(), first_columns_.begin());
  if (!ranking) add({.low = 1, .high = 1});

  row_of_zeros_.resize(stride());
  for (int column = 0; column < size(); ++column) row_of_zeros_[column] = value_of(column, 0);
}

void Basis::add(const Column& column) {
  features_.push_back(column.feature);
  lows_.push_back(column.low);
  highs_.push_back(column.high);
  centres_.push_back(column.centre);
  scales_.push_back(column.scale);
}

int Basis::stride() const { return round_up(size(), kColumnAlignment); }

void Basis::expand(const Dataset& data, const Document& document, float* row) const {
  if (data.is_sparse()) {
    std::ranges::copy(row_of_zeros_, row);
    const SparseRow stored = sparse_features_of(data, document);
    for (int i = 0; i < stored.size(); ++i) {
      const int id = stored.indices[i];
      for (int column = first_columns_[id]; column < first_columns_[id + 1]; ++column) {
        row[column] = value_of(column, stored.values[i]);
      }
    }
    return;
  }
  const float* const features = document.features;
  const int columns = size();
#pragma omp simd
  for (int column = 0; column < columns; ++column)
    row[column] = value_of(column, features[features_[column]]);
  std::fill(row + columns, row + stride(), 0.0F);
}

// Merges the two lists of features.
void Basis::expand_difference(const SparseRow& row, const SparseRow& pivot, SparseMatrix& output) const {
  const auto id_at = [](const SparseRow& features, int index) {
    return index < features.size() ? features.indices[index] : std::numeric_limits<int>::max();
  };
  int in_row = 0;
  int in_pivot = 0;
  while (in_row < row.size() || in_pivot < pivot.size()) {
    const int id = std::min(id_at(row, in_row), id_at(pivot, in_pivot));
    const float row_value = id_at(row, in_row) == id ? row.values[in_row++] : 0;
    const float pivot_value = id_at(pivot, in_pivot) == id ? pivot.values[in_pivot++] : 0;
    for (int column = first_columns_[id]; column < first_columns_[id + 1]; ++column) {
      const float difference = value_of(column, row_value) - value_of(column, pivot_value);
      if (difference != 0) output.add(column, difference);
    }
  }
}

std::vector<int> Basis::used_features() const {
  std::vector<int> ids;
  for (int column = 0; column < size(); ++column) {
    if (!is_bias(column) && (ids.empty() || ids.back() != features_[column]))
      ids.push_back(features_[column]);
  }
  return ids;
}

void Basis::isolate(int feature, float sign, float* genome) const {
  double deviations = 0;
  for (int column = 0; column < size(); ++column) {
    if (features_[column] == feature) deviations += 1.0 / scales_[column];
  }
  for (int column = 0; column < size(); ++column) {
    if (features_[column] == feature)
      genome[column] = static_cast<float>(sign / (scales_[column] * deviations));
  }
}

Model Basis::to_model(std::span<const float> genome) const {
  Model model;
  model.kind = kind_;
  for (int column = 0; column < size(); ++column) {
    if (is_bias(column)) {
      model.bias += genome[column];
      continue;
    }
    if (model.terms.empty() || model.terms.back().feature != features_[column])
      model.terms.push_back({features_[column]});
    Term& term = model.terms.back();
    const double slope = double{genome[column]} * scales_[column];
    term.influence = std::hypot(term.influence, double{genome[column]});
    if (kind_ == ModelKind::kLinear) {
      term.weight = slope;
      model.bias -= slope * centres_[column];
      continue;
    }
    if (const auto line = line_reaches_.find(term.feature); line != line_reaches_.end()) {
      term.knots = {-line->second, line->second};
      term.values = {0, 2 * line->second * slope};
      continue;
    }
    // A curve starts at zero, and stays level across any ramp that was left out.
    const double level = term.values.empty() ? 0 : term.values.back();
    if (term.knots.empty() || term.knots.back() < lows_[column]) {
      term.knots.push_back(lows_[column]);
      term.values.push_back(level);
    }
    term.knots.push_back(highs_[column]);
    term.values.push_back(level + slope * (double{highs_[column]} - lows_[column]));
    model.bias += slope * (double{lows_[column]} - centres_[column]);
  }
  std::erase_if(model.terms, [](const Term& term) { return term.influence == 0; });
  return model;
}

std::vector<float> Basis::to_genome(const Model& model) const {
  std::vector<float> genome(stride());
  for (const Term& term : model.terms) {
    const Range columns = columns_of(term.feature);
    for (int column = columns.begin; column < columns.end; ++column) {
      // A linear model's column is unbounded, so a curve is taken within a deviation of the mean.
      const double reach = kind_ == ModelKind::kLinear || line_reaches_.contains(term.feature)
                               ? 1.0 / scales_[column]
                               : std::numeric_limits<double>::infinity();
      const double low = std::max<double>(lows_[column], centres_[column] - reach);
      const double high = std::min<double>(highs_[column], centres_[column] + reach);
      const double gene = (term.at(high) - term.at(low)) / (high - low) / scales_[column];
      genome[column] = static_cast<float>(std::clamp(gene, -kMaxImportedGene, kMaxImportedGene));
    }
  }
  return genome;
}

}  // namespace Atoll::rank
