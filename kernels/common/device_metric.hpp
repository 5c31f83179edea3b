// Owns a copy of a Metric's arrays on the GPU that is current at its construction.
#pragma once

#include "kernels/common/gpu.hpp"
#include "kernels/common/metric.hpp"

namespace Atoll::geo {

// `View` is Metric, or derived from it.
template <class View>
class DeviceMetric {
 public:
  explicit DeviceMetric(const View& host) : view_(host) {
    const std::size_t size = host.size;
    view_.points = upload(host.points, size, points_);
    view_.heights = upload(host.heights, size, heights_);
    view_.matrix = upload(host.matrix, size * size, matrix_);
  }

  // The metric with device pointers.
  const View& view() const { return view_; }

 private:
  // A null array stays null.
  template <class T>
  static const T* upload(const T* items, std::size_t count, gpu::DeviceBuffer<T>& buffer) {
    if (items == nullptr) return nullptr;
    buffer = gpu::DeviceBuffer<T>(items, count);
    return buffer.data();
  }

  View view_;
  gpu::DeviceBuffer<Point> points_;
  gpu::DeviceBuffer<double> heights_;
  gpu::DeviceBuffer<double> matrix_;
};

}  // namespace Atoll::geo
