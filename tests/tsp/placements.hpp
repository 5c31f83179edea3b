// The resources of a job of one rank.
#pragma once

#include <vector>

#include "cluster/placement.hpp"

namespace Atoll::tsp {

inline Placement on_cpu(int threads = 1) {
  Placement placement;
  placement.threads = threads;
  placement.total_threads = threads;
  placement.host_memory = std::size_t{16} << 30;
  return placement;
}

inline Placement on_gpus(const std::vector<int>& gpus) {
  Placement placement = on_cpu();
  placement.gpus = gpus;
  placement.total_workers = static_cast<int>(gpus.size());
  placement.gpu_memory = std::size_t{2} << 30;
  return placement;
}

}  // namespace Atoll::tsp
