#include "tsp/classic/tour_lengths.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#ifdef __x86_64__
#define ATOLL_FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx2", "default")))
#else
#define ATOLL_FOR_EACH_VECTOR_WIDTH
#endif

namespace Atoll::tsp {
namespace {

// Coordinates are gathered for this many edges at a time, which keeps them in the L1 cache.
constexpr int kEdgesPerChunk = 128;
// Below this, integers add up exactly in doubles, in any order.
constexpr double kLargestExactSum = 0x1p53;

// The sum of Metric::euclidean_2d_cost along a path, vectorised. Both roundings are a floor: floor(d + 0.5)
// is the nearest integer, and -floor(-d) the ceiling.
ATOLL_FOR_EACH_VECTOR_WIDTH double path_length(const double* x, const double* y, int edges, double scale,
                                               bool rounds_up) {
  const double sign = rounds_up ? -1 : 1;
  const double bias = rounds_up ? 0 : 0.5;
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < edges; ++i) {
    const double dx = x[i] - x[i + 1];
    const double dy = y[i] - y[i + 1];
    sum += std::floor(std::sqrt(dx * dx + dy * dy) * (sign * scale) + bias);
  }
  return sign * sum;
}

}  // namespace

template <class Gene>
Cost tour_length(const Metric& metric, const Gene* tour) {
  Cost length = 0;
  int done = 0;
  std::array<double, kEdgesPerChunk + 1> x;
  std::array<double, kEdgesPerChunk + 1> y;
  while (metric.is_euclidean_2d() && done < metric.size) {
    const int edges = std::min(kEdgesPerChunk, metric.size - done);
    for (int i = 0; i <= edges; ++i) {
      x[i] = metric.points[tour[done + i]].x;
      y[i] = metric.points[tour[done + i]].y;
    }
    const double sum = path_length(x.data(), y.data(), edges, metric.scale, metric.rounding == Rounding::kUp);
    if (sum >= kLargestExactSum) break;
    length += static_cast<Cost>(sum);
    done += edges;
  }
  // Other metrics, and whatever was too long for a double.
  for (; done < metric.size; ++done) length += metric(tour[done], tour[done + 1]);
  return length;
}

template Cost tour_length(const Metric&, const std::uint16_t*);
template Cost tour_length(const Metric&, const std::uint32_t*);

}  // namespace Atoll::tsp
