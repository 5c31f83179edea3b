// A pool of runs on a GPU: one launch for all of them, in which a block evolves one run and then takes the
// next.
#define ATOLL_KERNELS_HAVE_TABLES  // the breeder then fits in the instruction cache

#include <algorithm>

#include "kernels/common/check.cuh"
#include "kernels/common/team.cuh"
#include "kernels/tsp/batch/device_runs.cuh"
#include "kernels/tsp/batch/evolution.hpp"

namespace Atoll::tsp {
namespace {

// A block fills a multiprocessor. Its warps are then in the same phase of a run, and share the instruction
// cache. That gains more than narrower blocks would by waiting less for their slowest pair.
constexpr int kWarpsPerRun = 32;
using RunTeam = BlockTeam<kWarpsPerRun>;

// Shared memory is taken from the L1 cache, through which the populations are read.
constexpr std::size_t kRunSharedBytes = 8192;
constexpr std::size_t kMaxWarpSharedBytes = 4096;
constexpr std::size_t kStaticSharedBytes = 2048;  // an allowance for the team's own

// A block's memory is a run's arena followed by one for each warp, in global and in shared memory alike.
struct PoolMemory {
  char* global;
  ArenaSize run;
  ArenaSize subteam;

  __host__ __device__ ArenaSize per_block(int warps) const {
    return {run.global + warps * subteam.global, run.shared + warps * subteam.shared};
  }
};

struct PoolLaunch {
  const DeviceRun* runs;
  int count;
  int* runs_taken;  // starts at 0
  const CancelFlag* cancel;
  PoolMemory memory;
};

__global__ __launch_bounds__(kWarpsPerRun* kWarpSize) void evolve_runs(
    const __grid_constant__ PoolLaunch launch) {
  extern __shared__ uint4 shared_memory[];
  const PoolMemory& memory = launch.memory;
  char* const global = memory.global + blockIdx.x * memory.per_block(kWarpsPerRun).global;
  char* const shared = reinterpret_cast<char*>(shared_memory);
  const ArenaSize before_warp = memory.per_block(threadIdx.x / kWarpSize);
  const Arena run_arena(global, shared, memory.run.shared);
  const Arena warp_arena(global + before_warp.global, shared + before_warp.shared, memory.subteam.shared);

  while (true) {
    const int index = RunTeam::broadcast(RunTeam::is_leader() ? atomicAdd(launch.runs_taken, 1) : 0);
    if (index >= launch.count) return;
    const DeviceRun& run = launch.runs[index];
    const RunStatistics statistics =
        Evolution<RunTeam>(RunTeam(), run.spec, run_arena).run(warp_arena, *launch.cancel, run.order);
    if (RunTeam::is_leader()) *run.statistics = statistics;
  }
}

class GpuRunPool : public RunPool {
 public:
  GpuRunPool(std::size_t max_bytes, const CancelFlag& cancel) : max_bytes_(max_bytes), cancel_(cancel) {}

  std::vector<RunOutcome> evolve(const std::vector<RunSpec>& runs) override {
    if (runs.empty()) return {};
    stream_.zero_bytes(runs_taken_.data(), sizeof(int));
    launch_for(runs,
               {transfer_.upload(runs), static_cast<int>(runs.size()), runs_taken_.data(), &cancel_, {}});
    return transfer_.download();
  }

 private:
  void launch_for(const std::vector<RunSpec>& runs, PoolLaunch launch) {
    PoolMemory& memory = launch.memory;
    const std::size_t for_warps = gpu::current().shared_memory - kStaticSharedBytes - kRunSharedBytes;
    memory.run.shared = kRunSharedBytes;
    memory.subteam.shared =
        std::min(kMaxWarpSharedBytes, for_warps / kWarpsPerRun / sizeof(uint4) * sizeof(uint4));
    for (const RunSpec& run : runs) {
      memory.run.global = std::max(memory.run.global, run_arena_size(run, memory.run.shared).global);
      memory.subteam.global =
          std::max(memory.subteam.global, subteam_arena_size(run, memory.subteam.shared).global);
    }
    const ArenaSize per_block = memory.per_block(kWarpsPerRun);
    gpu::allow_all_shared_memory(evolve_runs);
    const std::size_t resident =
        gpu::resident_blocks(evolve_runs, kWarpsPerRun * kWarpSize, per_block.shared);
    const std::size_t blocks =
        std::max<std::size_t>(1, std::min({runs.size(), resident, max_bytes_ / per_block.global}));
    memory.global = workspaces_.reserve<char>(blocks * per_block.global);
    gpu::launch(evolve_runs, {static_cast<int>(blocks), kWarpsPerRun * kWarpSize, per_block.shared}, stream_,
                launch);
  }

  std::size_t max_bytes_;
  const CancelFlag& cancel_;
  gpu::Stream stream_;
  RunTransfer transfer_{stream_};
  DeviceScratch workspaces_;
  gpu::DeviceBuffer<int> runs_taken_{1};
};

}  // namespace

std::unique_ptr<RunPool> make_gpu_run_pool(std::size_t max_bytes, const CancelFlag& cancel) {
  return std::make_unique<GpuRunPool>(max_bytes, cancel);
}

}  // namespace Atoll::tsp
