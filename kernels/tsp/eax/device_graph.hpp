// Owns a copy of a Graph's arrays on the GPU that is current at its construction.
#pragma once

#include <cstddef>

#include "kernels/common/device_metric.hpp"
#include "kernels/tsp/eax/graph.hpp"
#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

class DeviceGraph {
 public:
  explicit DeviceGraph(const Graph& host)
      : metric_(host.metric),
        candidates_(host.candidates, std::size_t(host.cities) * kCandidates),
        distances_(host.candidate_distances, std::size_t(host.cities) * kCandidates),
        view_{metric_.view(), host.cities, candidates_.data(), distances_.data()} {
    if (host.fixed != nullptr) {
      fixed_ = gpu::DeviceBuffer<Neighbours>(host.fixed, host.cities);
      view_.fixed = fixed_.data();
    }
  }

  // The graph with device pointers.
  const Graph& view() const { return view_; }

 private:
  geo::DeviceMetric<Metric> metric_;
  gpu::DeviceBuffer<int> candidates_;
  gpu::DeviceBuffer<Cost> distances_;
  gpu::DeviceBuffer<Neighbours> fixed_;
  Graph view_;
};

}  // namespace Atoll::tsp
