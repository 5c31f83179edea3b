#include "rank/scoring/feature_statistics.hpp"

#include <cmath>
#include <functional>

#include "cluster/threads.hpp"
#include "kernels/common/portable.hpp"
#include "rank/documents.hpp"
#include "rank/sparse_matrix.hpp"

namespace Atoll::rank {
namespace {

constexpr int kMaxKnotSample = 1 << 16;  // rows; more would barely move a quantile
constexpr int kColumnsPerRun = 16;       // a cache line of each dense row

// Calls body(first, count) in parallel for short runs of columns.
void for_column_runs(int columns, int threads, const std::function<void(int first, int count)>& body) {
  parallel_for(threads, divide_up(columns, kColumnsPerRun), [&](std::int64_t run, int) {
    const int first = static_cast<int>(run) * kColumnsPerRun;
    body(first, std::min(kColumnsPerRun, columns - first));
  });
}

// One feature's range, and a sample of its values.
struct FeatureSample {
  float minimum = kMaxFeatureValue;
  float maximum = -kMaxFeatureValue;
  std::vector<float> values;
  std::size_t implicit_zeros = 0;  // that belong to the sample besides `values`

  void add(float value, bool is_sampled) {
    value = Ramp{}.at(value);
    minimum = std::min(minimum, value);
    maximum = std::max(maximum, value);
    if (is_sampled) values.push_back(value);
  }
};

std::vector<float> knots_of(FeatureSample sample, int pieces) {
  std::vector<float>& values = sample.values;
  std::erase(values, sample.minimum);
  std::ranges::sort(values);
  const std::size_t zeros = sample.minimum < 0 ? sample.implicit_zeros : 0;
  const std::size_t negatives = std::ranges::lower_bound(values, 0.0F) - values.begin();
  const auto order_statistic = [&](std::size_t index) {
    if (index < negatives) return values[index];
    return index < negatives + zeros ? 0.0F : values[index - zeros];
  };

  std::vector<float> knots{sample.minimum};
  const std::size_t size = values.size() + zeros;
  for (int knot = 1; knot < pieces && size > 0; ++knot) {
    knots.push_back(order_statistic((size - 1) * knot / pieces));
  }
  knots.push_back(sample.maximum);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

// By feature id. Every `interval`th document is sampled.
std::vector<std::vector<float>> dense_knots(const Dataset& data, int pieces, int interval, int threads) {
  std::vector<std::vector<float>> knots(data.width);
  for_column_runs(data.width, threads, [&](int first, int count) {
    FeatureSample samples[kColumnsPerRun];
    for (int position = 0; position < data.size(); ++position) {
      const float* const features = data.documents[position].features + first;
      for (int i = 0; i < count; ++i) samples[i].add(features[i], position % interval == 0);
    }
    for (int i = 0; i < count; ++i) knots[first + i] = knots_of(std::move(samples[i]), pieces);
  });
  return knots;
}

std::vector<std::vector<float>> sparse_knots(const Dataset& data, int pieces, int interval) {
  const SparseMatrix by_feature = transpose_features(data);
  std::vector<std::vector<float>> knots(data.width);
  for (int id = 0; id < data.width; ++id) {
    const SparseRow stored = by_feature[id];
    FeatureSample sample;
    for (int i = 0; i < stored.size(); ++i) sample.add(stored.values[i], stored.indices[i] % interval == 0);
    if (stored.size() < data.size()) sample.add(0, false);
    sample.implicit_zeros = divide_up(data.size(), interval) - sample.values.size();
    knots[id] = knots_of(std::move(sample), pieces);
  }
  return knots;
}

// Sums are taken about one of the values, which avoids cancellation when the mean is far above the deviation.
struct Moments {
  double origin = 0;
  double sum = 0;
  double squares = 0;
  bool varies_in_a_query = false;

  void add(float value, int times = 1) {
    const double distance = value - origin;
    sum += times * distance;
    squares += times * (distance * distance);
  }

  RampStatistics statistics(int count) const {
    const double shift = sum / count;
    return {origin + shift, std::sqrt(std::max(squares / count - shift * shift, 0.0)), varies_in_a_query};
  }
};

std::vector<RampStatistics> dense_statistics(const Dataset& data, const std::vector<Ramp>& ramps,
                                             int threads) {
  std::vector<RampStatistics> statistics(ramps.size());
  for_column_runs(static_cast<int>(ramps.size()), threads, [&](int first, int count) {
    const auto value_of = [&](const Document& document, int i) {
      const Ramp& ramp = ramps[first + i];
      return ramp.at(document.features[ramp.feature]);
    };
    Moments moments[kColumnsPerRun];
    for (int i = 0; i < count; ++i) moments[i].origin = value_of(data.documents.front(), i);
    for (const Query& query : data.queries) {
      for (const Document& document : documents_of(data, query)) {
        for (int i = 0; i < count; ++i) {
          const float value = value_of(document, i);
          moments[i].add(value);
          if (moments[i].varies_in_a_query) continue;
          moments[i].varies_in_a_query = value != value_of(data.documents[query.begin], i);
        }
      }
    }
    for (int i = 0; i < count; ++i) statistics[first + i] = moments[i].statistics(data.size());
  });
  return statistics;
}

// `stored` is the feature's row of transpose_features().
bool varies_in_a_query(const Dataset& data, const Ramp& ramp, const SparseRow& stored) {
  for (int first = 0; first < stored.size();) {
    const Query& query = *std::ranges::upper_bound(data.queries, stored.indices[first], {}, &Query::end);
    const auto end = std::ranges::lower_bound(stored.indices, query.end) - stored.indices.begin();
    const std::span<const float> values = stored.values.subspan(first, end - first);
    const float reference = ramp.at(std::ssize(values) < query.size() ? 0 : values.front());
    if (std::ranges::any_of(values, [&](float value) { return ramp.at(value) != reference; })) return true;
    first = static_cast<int>(end);
  }
  return false;
}

std::vector<RampStatistics> sparse_statistics(const Dataset& data, const std::vector<Ramp>& ramps) {
  const SparseMatrix by_feature = transpose_features(data);
  std::vector<RampStatistics> statistics;
  for (const Ramp& ramp : ramps) {
    const SparseRow stored = by_feature[ramp.feature];
    const int zeros = data.size() - stored.size();
    Moments moments{.origin = ramp.at(zeros > 0 ? 0 : stored.values.front())};
    moments.add(ramp.at(0), zeros);
    for (const float value : stored.values) moments.add(ramp.at(value));
    moments.varies_in_a_query = varies_in_a_query(data, ramp, stored);
    statistics.push_back(moments.statistics(data.size()));
  }
  return statistics;
}

}  // namespace

std::vector<Ramp> quantile_ramps(const Dataset& data, int pieces, int threads) {
  const int interval = divide_up(data.size(), kMaxKnotSample);
  const std::vector<std::vector<float>> knots =
      data.is_sparse() ? sparse_knots(data, pieces, interval) : dense_knots(data, pieces, interval, threads);
  std::vector<Ramp> ramps;
  for (int id = 0; id < data.width; ++id) {
    for (std::size_t knot = 1; knot < knots[id].size(); ++knot) {
      ramps.push_back({id, knots[id][knot - 1], knots[id][knot]});
    }
  }
  return ramps;
}

std::vector<RampStatistics> ramp_statistics(const Dataset& data, const std::vector<Ramp>& ramps,
                                            int threads) {
  return data.is_sparse() ? sparse_statistics(data, ramps) : dense_statistics(data, ramps, threads);
}

}  // namespace Atoll::rank
