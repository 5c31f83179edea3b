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

constexpr int kStretch = 128;
constexpr double kLargestExactSum = 0x1p53;

// Metric::in_plane over a path, in vectors. Whole numbers add up exactly in doubles, in any order.
ATOLL_FOR_EACH_VECTOR_WIDTH double path_length(const double* x, const double* y, int legs, double scale,
                                               bool up) {
  const double sign = up ? -1 : 1;
  const double bias = up ? 0 : 0.5;
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < legs; ++i) {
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
  std::array<double, kStretch + 1> x;
  std::array<double, kStretch + 1> y;
  while (metric.is_plane() && done < metric.places) {
    const int legs = std::min(kStretch, metric.places - done);
    for (int i = 0; i <= legs; ++i) {
      x[i] = metric.points[tour[done + i]].x;
      y[i] = metric.points[tour[done + i]].y;
    }
    const double sum = path_length(x.data(), y.data(), legs, metric.scale, metric.rounding == Rounding::kUp);
    if (sum >= kLargestExactSum) break;
    length += static_cast<Cost>(sum);
    done += legs;
  }
  for (; done < metric.places; ++done) length += metric(tour[done], tour[done + 1]);
  return length;
}

template Cost tour_length(const Metric&, const std::uint16_t*);
template Cost tour_length(const Metric&, const std::uint32_t*);

}  // namespace Atoll::tsp
