// Drawing and measuring whole tours on a GPU, for the generational GA.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/random.hpp"
#include "kernels/tsp/device_metric.hpp"

namespace Atoll::tsp {

inline constexpr int kGenesPerLoad = 8;

// A stored tour repeats its first city at least once, up to a whole number of loads.
constexpr std::size_t tour_stride(int cities) { return round_up(cities + 1, kGenesPerLoad); }

struct alignas(8) WholePoint {
  std::int32_t x;
  std::int32_t y;
};

// Gene is std::uint16_t or std::uint32_t. Pointers are to device memory.
template <class Gene>
class TourKernels {
 public:
  explicit TourKernels(const Metric& host);

  void draw(const RandomKey& random_key, int first, int count, Gene* tours, const gpu::Stream& stream) const;
  void measure(const Gene* tours, int count, Cost* lengths, const gpu::Stream& stream) const;

 private:
  DeviceMetric metric_;
  gpu::DeviceBuffer<WholePoint> whole_points_;  // empty unless integer arithmetic is exact
};

}  // namespace Atoll::tsp
