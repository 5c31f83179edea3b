// Which cores and GPUs a rank uses, given what it shares with the other ranks of its node.
#pragma once

#include <bitset>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cluster/communicator.hpp"
#include "cluster/device_kind.hpp"

namespace Atoll {

struct PlacementRequest {
  std::optional<DeviceKind> device = {};  // unset: GPUs if every rank has one
  std::vector<int> gpus = {};             // empty: the node's GPUs shared out
  std::optional<int> threads = {};        // unset: this rank's share of the cores
};

struct Placement {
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
Placement place(Communicator& communicator, const PlacementRequest& request);

using CpuSet = std::bitset<1024>;

// A rank's fair number of threads: a CPU that k ranks may use counts as 1/k of one.
int share_cores(const CpuSet& mine, const std::vector<CpuSet>& node);

// A rank's devices: a block of them, or one that it shares when ranks outnumber devices.
std::vector<int> share_gpus(int devices, int ranks_on_node, int rank_on_node);

}  // namespace Atoll
