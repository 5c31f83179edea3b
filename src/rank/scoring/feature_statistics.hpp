// The statistics of the training data from which a Basis is built. No result depends on the number of
// threads. On sparse data, time and memory follow the number of stored values.
#pragma once

#include <algorithm>
#include <vector>

#include "rank/dataset.hpp"

namespace Atoll::rank {

// Keeps every value and every difference of two finite in single precision.
inline constexpr float kMaxFeatureValue = 1e37F;

// A feature clamped to an interval.
struct Ramp {
  int feature = 0;
  float low = -kMaxFeatureValue;
  float high = kMaxFeatureValue;

  float at(float value) const { return std::min(std::max(value, low), high); }
};

// Up to `pieces` ramps for each feature, in order, between its minimum, evenly spaced quantiles of its values
// above that, and its maximum. Many features are at their minimum in most rows, where plain quantiles would
// coincide.
std::vector<Ramp> quantile_ramps(const Dataset& data, int pieces, int threads);

struct RampStatistics {
  double mean = 0;
  double deviation = 0;
  bool varies_in_a_query = false;
};

std::vector<RampStatistics> ramp_statistics(const Dataset& data, const std::vector<Ramp>& ramps, int threads);

}  // namespace Atoll::rank
