// Which cores and GPUs a rank uses, given what it shares with the other ranks of its node.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cluster/communicator.hpp"
#include "cluster/device_kind.hpp"
#include "kernels/common/gpu.hpp"

namespace Atoll {

struct PlacementRequest {
  std::optional<DeviceKind> device = {};  // unset: GPUs if every rank has one
  std::vector<int> gpus = {};             // empty: the node's GPUs shared out
  std::optional<int> threads = {};        // unset: this rank's share of the cores
  std::optional<int> gpus_per_node = {};  // unset: all that the node shows
};

// What placement asks of CUDA. Tests make up their own cards.
struct GpuRuntime {
  std::function<const gpu::Survey&()> survey = gpu::survey;
  std::function<std::string(int device)> open = gpu::open;
};

struct Placement {
  int cores = 1;  // this rank's share
  int threads = 1;
  std::vector<int> gpus;        // one worker each; empty on every rank or on none
  int total_threads = 1;        // over all ranks
  int total_workers = 1;        // GPU workers over all ranks, or ranks when there are no GPUs
  std::size_t host_memory = 0;  // the least that any rank may count on
  std::size_t gpu_memory = 0;   // likewise for a worker
  std::string reason;           // why this device
  std::vector<std::string> warnings;

  bool on_gpu() const { return !gpus.empty(); }
};

// Collective. Throws InputError when the request cannot be met.
Placement place(Communicator& communicator, const PlacementRequest& request, const GpuRuntime& runtime = {});

}  // namespace Atoll
