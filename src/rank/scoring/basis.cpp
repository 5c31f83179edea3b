#include "rank/scoring/basis.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/threads.hpp"
#include "kernels/common/portable.hpp"
#include "kernels/rank/metric_spec.hpp"
#include "rank/documents.hpp"

namespace Atoll::rank {
namespace {

constexpr int kRamps = 4;                // for each feature of an additive model
constexpr int kMaxKnotSample = 1 << 16;  // rows; more would barely move a quartile
constexpr int kColumnsPerRun = 16;       // a cache line of each row

// Bounds that keep every value and every product finite in single precision.
constexpr float kMaxValue = 1e37F;
constexpr double kMinDeviation = 1e-30;
constexpr double kMaxDeviations = 1e6;

// The minimum, the quartiles of the values above it, and the maximum. Many features are at their minimum in
// most rows, where plain quartiles would coincide.
std::vector<float> knots_of(std::vector<float>& sample, float minimum, float maximum) {
  std::erase(sample, minimum);
  std::ranges::sort(sample);
  std::vector<float> knots{minimum};
  for (std::size_t ramp = 1; ramp < kRamps && !sample.empty(); ++ramp) {
    knots.push_back(sample[(sample.size() - 1) * ramp / kRamps]);
  }
  knots.push_back(maximum);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

// Sums are taken about the first value, which avoids cancellation when the mean is far above the deviation.
struct Moments {
  double origin = 0;
  double sum = 0;
  double squares = 0;
  bool varies_in_a_query = false;
};

// Calls body(first, count) in parallel for short runs of columns. One thread sums a column over all rows, so
// the result does not depend on the number of threads.
void for_column_runs(int columns, int threads, const std::function<void(int first, int count)>& body) {
  parallel_for(threads, divide_up(columns, kColumnsPerRun), [&](std::int64_t run, int) {
    const int first = static_cast<int>(run) * kColumnsPerRun;
    body(first, std::min(kColumnsPerRun, columns - first));
  });
}

}  // namespace

Basis::Basis(const Dataset& train, ModelKind kind, bool ranking, int threads) : kind_(kind) {
  std::vector<Column> columns;
  if (kind == ModelKind::kAdditive) {
    columns = ramps(train, threads);
  } else {
    for (int id = 0; id < train.width; ++id) columns.push_back({id, -kMaxValue, kMaxValue});
  }
  standardise(train, columns, ranking, threads);
  if (!ranking) add({0, 1, 1});
}

std::vector<Basis::Column> Basis::ramps(const Dataset& train, int threads) {
  const int sampling_interval = divide_up(train.size(), kMaxKnotSample);
  std::vector<std::vector<float>> knots(train.width);
  for_column_runs(train.width, threads, [&](int first, int count) {
    std::vector<std::vector<float>> samples(count);
    std::vector<float> minimum(count, kMaxValue);
    std::vector<float> maximum(count, -kMaxValue);
    for (int row = 0; row < train.size(); ++row) {
      for (int i = 0; i < count; ++i) {
        const float value = std::clamp(train.documents[row].features[first + i], -kMaxValue, kMaxValue);
        minimum[i] = std::min(minimum[i], value);
        maximum[i] = std::max(maximum[i], value);
        if (row % sampling_interval == 0) samples[i].push_back(value);
      }
    }
    for (int i = 0; i < count; ++i) knots[first + i] = knots_of(samples[i], minimum[i], maximum[i]);
  });
  std::vector<Column> columns;
  for (int id = 0; id < train.width; ++id) {
    for (std::size_t knot = 1; knot < knots[id].size(); ++knot)
      columns.push_back({id, knots[id][knot - 1], knots[id][knot]});
  }
  return columns;
}

void Basis::standardise(const Dataset& train, const std::vector<Column>& columns, bool ranking, int threads) {
  const auto value = [&](const Document& document, int index) {
    const Column& column = columns[index];
    return std::min(std::max(document.features[column.feature], column.low), column.high);
  };
  std::vector<Moments> all(columns.size());
  for_column_runs(static_cast<int>(columns.size()), threads, [&](int first, int count) {
    Moments moments[kColumnsPerRun];
    for (int i = 0; i < count; ++i) moments[i].origin = value(train.documents.front(), first + i);
    for (const Query& query : train.queries) {
      for (const Document& document : documents_of(train, query)) {
        for (int i = 0; i < count; ++i) {
          const double distance = value(document, first + i) - moments[i].origin;
          moments[i].sum += distance;
          moments[i].squares += distance * distance;
          moments[i].varies_in_a_query =
              moments[i].varies_in_a_query ||
              value(document, first + i) != value(train.documents[query.begin], first + i);
        }
      }
    }
    std::copy_n(moments, count, all.begin() + first);
  });

  for (std::size_t index = 0; index < columns.size(); ++index) {
    const double shift = all[index].sum / train.size();
    const double deviation = std::sqrt(std::max(all[index].squares / train.size() - shift * shift, 0.0));
    if (deviation < kMinDeviation || (ranking && !all[index].varies_in_a_query)) continue;
    const double mean = all[index].origin + shift;
    const double max_distance = kMaxDeviations * deviation;
    add({columns[index].feature,
         static_cast<float>(std::max<double>(columns[index].low, mean - max_distance)),
         static_cast<float>(std::min<double>(columns[index].high, mean + max_distance)),
         static_cast<float>(mean), static_cast<float>(1 / deviation)});
  }
}

void Basis::add(const Column& column) {
  features_.push_back(column.feature);
  lows_.push_back(column.low);
  highs_.push_back(column.high);
  centres_.push_back(column.centre);
  scales_.push_back(column.scale);
}

int Basis::stride() const { return round_up(size(), kColumnAlignment); }

void Basis::expand(const float* features, float* row) const {
  const int columns = size();
#pragma omp simd
  for (int i = 0; i < columns; ++i) {
    const float value = features[features_[i]];
    row[i] = (std::min(std::max(value, lows_[i]), highs_[i]) - centres_[i]) * scales_[i];
  }
  std::fill(row + columns, row + stride(), 0.0F);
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
  return model;
}

}  // namespace Atoll::rank
