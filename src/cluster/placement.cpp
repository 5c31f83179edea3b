#include "cluster/placement.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "cluster/limits.hpp"
#include "cluster/threads.hpp"
#include "kernels/common/gpu.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kThreadsPerCore = 2;
constexpr double kRoundingSlack = 1e-6;  // so that three thirds of a core count as one

// What a rank finds on its node.
struct RankInfo {
  CpuSet cpus;
  int node = 0;
  int devices = 0;
};

// What a rank takes of it.
struct Allotment {
  std::size_t host_memory = 0;
  std::size_t gpu_memory = 0;
  int threads = 0;
  int workers = 0;
  int idle_cores = 0;
};

CpuSet cpus_of(pid_t process) {
  CpuSet cpus;
  cpu_set_t mask;
  if (sched_getaffinity(process, sizeof(mask), &mask) != 0) return cpus;
  for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) cpus[cpu] = CPU_ISSET(cpu, &mask);
  return cpus;
}

double physical_memory() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(getpagesize());
}

// If the launcher has bound this rank to one core: how many more of the launcher's cores it could have had.
int idle_cores(const Communicator& communicator, const CpuSet& mine, int ranks_on_node) {
  const auto fair = static_cast<int>(cpus_of(getppid()).count()) / ranks_on_node;
  return communicator.uses_mpi() && mine.count() <= kThreadsPerCore
             ? std::max(0, fair - static_cast<int>(mine.count()))
             : 0;
}

// Returns whether the job runs on GPUs. All ranks use the same kind of device, so that they agree exactly.
bool choose_device(const PlacementRequest& request, const std::vector<RankInfo>& ranks, std::string& reason) {
  if (request.device == DeviceKind::kCpu) {
    reason = "device=cpu";
    return false;
  }
  const auto lacking = std::ranges::find(ranks, 0, &RankInfo::devices);
  if (lacking == ranks.end()) {
    reason = request.device == DeviceKind::kGpu ? "device=gpu" : "a GPU was found";
    return true;
  }
  reason = gpu::survey().devices.empty() ? gpu::survey().why_none
                                         : fmt::format("rank {} sees no GPU", lacking - ranks.begin());
  if (request.device == DeviceKind::kGpu || !request.gpus.empty()) {
    throw InputError(fmt::format("{} asks for a GPU, but {}; run on a GPU node or set device=cpu",
                                 request.device == DeviceKind::kGpu ? "device=gpu" : "gpus", reason));
  }
  return false;
}

std::size_t memory_per_worker(const std::vector<int>& gpus, int ranks_per_device) {
  const std::vector<gpu::Device>& devices = gpu::survey().devices;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const int index : gpus) {
    if (index >= std::ssize(devices)) {
      throw InputError(fmt::format("gpus names device {}, but only 0 to {} are visible; see `atoll doctor`",
                                   index, devices.size() - 1));
    }
    least = std::min(least, devices[index].memory / std::ranges::count(gpus, index) / ranks_per_device);
  }
  return least;
}

void add_totals(Placement& placement, const std::vector<Allotment>& ranks) {
  placement.total_threads = placement.total_workers = 0;
  for (const Allotment& rank : ranks) {
    placement.total_threads += rank.threads;
    placement.total_workers += rank.workers;
  }
  placement.host_memory = std::ranges::min(ranks, {}, &Allotment::host_memory).host_memory;
  placement.gpu_memory = std::ranges::min(ranks, {}, &Allotment::gpu_memory).gpu_memory;
  if (std::ranges::any_of(ranks, [](const Allotment& rank) { return rank.idle_cores > 0; })) {
    placement.warnings.emplace_back(
        "mpirun has bound each rank to one core while others stand idle; add `--bind-to none`");
  }
}

}  // namespace

int share_cores(const CpuSet& mine, const std::vector<CpuSet>& node) {
  double share = 0;
  for (std::size_t cpu = 0; cpu < mine.size(); ++cpu) {
    if (mine[cpu]) share += 1.0 / std::ranges::count_if(node, [&](const CpuSet& rank) { return rank[cpu]; });
  }
  return std::max(1, static_cast<int>(share + kRoundingSlack));
}

std::vector<int> share_gpus(int devices, int ranks_on_node, int rank_on_node) {
  if (devices < ranks_on_node) return {rank_on_node % devices};
  const Range share = block_range(devices, ranks_on_node, rank_on_node);
  std::vector<int> gpus(share.size());
  std::iota(gpus.begin(), gpus.end(), share.begin);
  return gpus;
}

Placement place(Communicator& communicator, const PlacementRequest& request) {
  const int devices = request.device == DeviceKind::kCpu ? 0 : static_cast<int>(gpu::survey().devices.size());
  const RankInfo mine{cpus_of(0), communicator.node(), devices};
  const std::vector<RankInfo> ranks = communicator.all_gather_values(mine);
  std::vector<CpuSet> node;
  int rank_on_node = 0;
  for (int rank = 0; rank < communicator.size(); ++rank) {
    if (rank == communicator.rank()) rank_on_node = static_cast<int>(node.size());
    if (ranks[rank].node == mine.node) node.push_back(ranks[rank].cpus);
  }
  const auto ranks_on_node = static_cast<int>(node.size());

  const Limits limits = control_group_limits();
  const double memory = std::min(limits.memory, physical_memory());

  Placement placement;
  Allotment allotment{.host_memory = static_cast<std::size_t>(memory / ranks_on_node), .workers = 1};
  if (choose_device(request, ranks, placement.reason)) {
    placement.gpus = request.gpus.empty() ? share_gpus(devices, ranks_on_node, rank_on_node) : request.gpus;
    allotment.workers = static_cast<int>(placement.gpus.size());
    allotment.gpu_memory = memory_per_worker(placement.gpus, (ranks_on_node + devices - 1) / devices);
    on_each_gpu(placement.gpus, [](int) { gpu::require_memory(0); });  // creates the contexts
  }
  const auto cores = static_cast<int>(
      std::min<double>(share_cores(mine.cpus, node), std::max(1.0, limits.cores / ranks_on_node)));
  allotment.threads = placement.threads = std::max(request.threads.value_or(cores), allotment.workers);
  allotment.idle_cores = request.threads == 1 ? 0 : idle_cores(communicator, mine.cpus, ranks_on_node);
  add_totals(placement, communicator.all_gather_values(allotment));
  if (request.threads > cores) {
    placement.warnings.push_back(fmt::format(
        "threads={} is more than this rank's {} core(s); expect it to be slow", *request.threads, cores));
  }
  return placement;
}

}  // namespace Atoll
