// Random tours and tour lengths on a GPU, for the generational GA.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/device_metric.hpp"
#include "kernels/common/random.hpp"
#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

// A lane reads this many genes at once: 16 bytes of short genes, the widest load.
inline constexpr int kGenesPerLoad = 8;

// The genes from one stored tour to the next. A tour is padded to a multiple of kGenesPerLoad with its first
// city, of which there is at least one copy to close it.
constexpr std::size_t tour_stride(int cities) { return round_up(cities + 1, kGenesPerLoad); }

struct alignas(8) IntegerPoint {
  std::int32_t x;
  std::int32_t y;
};

// Gene is std::uint16_t or std::uint32_t. Calls queue work on the stream; their pointers are to device
// memory.
template <class Gene>
class TourKernels {
 public:
  // Copies the metric to the current GPU.
  explicit TourKernels(const Metric& host);

  // Draws the individuals first .. first + count - 1 of generation 0.
  void draw(const RandomKey& random_key, int first, int count, Gene* tours, const gpu::Stream& stream) const;
  void measure(const Gene* tours, int count, Cost* lengths, const gpu::Stream& stream) const;

 private:
  geo::DeviceMetric<Metric> metric_;
  gpu::DeviceBuffer<IntegerPoint> integer_points_;  // empty unless integer arithmetic is exact
};

}  // namespace Atoll::tsp
