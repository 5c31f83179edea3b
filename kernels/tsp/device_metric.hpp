// A metric's arrays, copied to the current GPU.
#pragma once

#include "kernels/common/gpu.hpp"
#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

class DeviceMetric {
 public:
  explicit DeviceMetric(const Metric& host) : view_(host) {
    const std::size_t places = host.places;
    if (host.points != nullptr) view_.points = (points_ = {host.points, places}).data();
    if (host.heights != nullptr) view_.heights = (heights_ = {host.heights, places}).data();
    if (host.matrix != nullptr) view_.matrix = (matrix_ = {host.matrix, places * places}).data();
  }

  const Metric& view() const { return view_; }

 private:
  Metric view_;
  gpu::DeviceBuffer<Point> points_;
  gpu::DeviceBuffer<double> heights_;
  gpu::DeviceBuffer<double> matrix_;
};

}  // namespace Atoll::tsp
