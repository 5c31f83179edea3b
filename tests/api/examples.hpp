// Small problems of each kind, and options that keep their runs short.
#pragma once

#include <random>

#include "include/atoll_solver.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {

inline std::vector<tsp::Point> random_points(int count) {
  std::mt19937 random(1);
  std::vector<tsp::Point> points(count);
  for (tsp::Point& point : points) point = {double(random() % 10'000), double(random() % 10'000)};
  return points;
}

// Ten rows a query, interleaved. A label follows the first feature less the second.
struct JudgedArrays {
  static constexpr int kColumns = 4;

  explicit JudgedArrays(int query_count = 30, unsigned seed = 1) {
    std::mt19937 random(seed);
    for (int row = 0; row < 10 * query_count; ++row) {
      for (int column = 0; column < kColumns; ++column) features.push_back(float(random() % 100));
      const float* const values = &features[row * kColumns];
      labels.push_back(std::floor((100 + values[0] - values[1]) / 50));
      queries.push_back(1000 - row % query_count);
    }
  }

  rank::Dataset dataset() const { return dataset_from_arrays(features, kColumns, labels, queries); }

  std::vector<float> features;
  std::vector<float> labels;
  std::vector<std::int64_t> queries;
};

// Its least value, 0, is at (1, -2).
inline Definition bowl() {
  return minimise(Reals(2, -5, 5), [](Memory& /*memory*/) {
    return [](const double* x) { return (x[0] - 1) * (x[0] - 1) + (x[1] + 2) * (x[1] + 2); };
  });
}

inline Options brief(std::int64_t generations = 5) {
  Options options;
  options.device = DeviceKind::kCpu;
  options.threads = 1;
  options.ga.population = 24;
  options.stop.generations = generations;
  return options;
}

}  // namespace Atoll
