// A pool of runs on a GPU: one launch for all of them, in which a block evolves one run and then takes the
// next.
#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "kernels/common/check.cuh"
#include "kernels/common/team.cuh"
#include "kernels/tsp/batch/evolution.hpp"

namespace Atoll::tsp {
namespace {

// A block fills a multiprocessor. Its warps are then in the same phase of a run, and share the instruction
// cache, which the breeder overflows. That gains more than narrower blocks would by waiting less for their
// slowest pair.
constexpr int kWarpsPerRun = 32;
using RunTeam = BlockTeam<kWarpsPerRun>;

// Shared memory is taken from the L1 cache, through which the populations are read.
constexpr std::size_t kRunSharedBytes = 8192;
constexpr std::size_t kMaxWarpSharedBytes = 3072;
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
  const RunSpec* runs;
  int count;
  int* const* orders;
  RunStatistics* statistics;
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
    Evolution<RunTeam> evolution(RunTeam(), launch.runs[index], run_arena, warp_arena);
    const RunStatistics statistics = evolution.run(*launch.cancel, launch.orders[index]);
    if (RunTeam::is_leader()) launch.statistics[index] = statistics;
  }
}

// Returns a copy of the run whose arrays are those that move(array, count) returns.
template <class Move>
RunSpec with_arrays_moved(RunSpec run, Move move) {
  Graph& graph = run.graph;
  Metric& metric = graph.metric;
  const std::size_t cities = graph.cities;
  const std::size_t size = metric.size;
  metric.points = move(metric.points, size);
  metric.heights = move(metric.heights, size);
  metric.matrix = move(metric.matrix, size * size);
  graph.candidates = move(graph.candidates, cities * kCandidates);
  graph.candidate_distances = move(graph.candidate_distances, cities * kCandidates);
  graph.fixed = move(graph.fixed, cities);
  run.entropy = move(run.entropy, run.population + 1);
  run.warm_start = move(run.warm_start, cities);
  return run;
}

// Device memory that only grows, since freeing it would wait for the other pools' kernels.
class DeviceScratch {
 public:
  // The content is lost.
  template <class T>
  T* reserve(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    if (bytes > buffer_.size()) {
      buffer_ = {};
      buffer_ = gpu::DeviceBuffer<char>(bytes + bytes / kSpareOneIn);
    }
    return reinterpret_cast<T*>(buffer_.data());
  }

 private:
  static constexpr std::size_t kSpareOneIn = 8;
  gpu::DeviceBuffer<char> buffer_;
};

class GpuRunPool : public RunPool {
 public:
  GpuRunPool(std::size_t max_bytes, const CancelFlag& cancel) : max_bytes_(max_bytes), cancel_(cancel) {}

  std::vector<RunOutcome> evolve(const std::vector<RunSpec>& runs) override {
    if (runs.empty()) return {};
    const std::vector<RunSpec> device_runs = upload_arrays(runs);
    std::size_t total_cities = 0;
    for (const RunSpec& run : runs) total_cities += run.graph.cities;
    int* const all_orders = orders_.reserve<int>(total_cities);
    std::vector<int*> orders{all_orders};
    for (const RunSpec& run : runs) orders.push_back(orders.back() + run.graph.cities);

    const PoolLaunch launch{upload(device_runs, runs_),
                            static_cast<int>(runs.size()),
                            upload(orders, order_pointers_),
                            statistics_.reserve<RunStatistics>(runs.size()),
                            runs_taken_.data(),
                            &cancel_,
                            {}};
    stream_.zero_bytes(runs_taken_.data(), sizeof(int));
    launch_for(runs, launch);
    stream_.wait();

    const std::vector<RunStatistics> statistics = gpu::download(launch.statistics, runs.size(), stream_);
    const std::vector<int> cities = gpu::download(all_orders, total_cities, stream_);
    std::vector<RunOutcome> outcomes;
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const int* const first = cities.data() + (orders[index] - all_orders);
      outcomes.push_back({statistics[index], {first, first + runs[index].graph.cities}});
    }
    return outcomes;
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

  // Sends all arrays in one copy. Runs of one instance share theirs.
  std::vector<RunSpec> upload_arrays(const std::vector<RunSpec>& runs) {
    constexpr std::size_t kAlignment = 32;  // a memory sector, which a group of candidates fills
    struct Placed {
      std::size_t offset;
      std::size_t bytes;
    };
    std::unordered_map<const void*, Placed> placed;
    std::size_t total = 0;
    for (const RunSpec& run : runs) {
      with_arrays_moved(run, [&](const auto* array, std::size_t count) {
        const std::size_t bytes = count * sizeof(*array);
        if (array != nullptr && placed.try_emplace(array, Placed{total, bytes}).second) {
          total += round_up(bytes, kAlignment);
        }
        return array;
      });
    }
    staging_.resize(total);
    for (const auto& [array, place] : placed) std::memcpy(&staging_[place.offset], array, place.bytes);
    const char* const base = upload(staging_, arrays_);

    std::vector<RunSpec> moved;
    moved.reserve(runs.size());
    for (const RunSpec& run : runs) {
      moved.push_back(with_arrays_moved(run, [&](const auto* array, std::size_t /*count*/) {
        return array == nullptr ? array : reinterpret_cast<decltype(array)>(base + placed.at(array).offset);
      }));
    }
    return moved;
  }

  // The items must live until the stream has been waited for.
  template <class T>
  const T* upload(const std::vector<T>& items, DeviceScratch& scratch) const {
    T* const copy = scratch.reserve<T>(items.size());
    stream_.copy(copy, items.data(), items.size());
    return copy;
  }

  std::size_t max_bytes_;
  const CancelFlag& cancel_;
  gpu::Stream stream_;
  std::vector<char> staging_;
  DeviceScratch arrays_;
  DeviceScratch runs_;
  DeviceScratch orders_;
  DeviceScratch order_pointers_;
  DeviceScratch statistics_;
  DeviceScratch workspaces_;
  gpu::DeviceBuffer<int> runs_taken_{1};
};

}  // namespace

std::unique_ptr<RunPool> make_gpu_run_pool(std::size_t max_bytes, const CancelFlag& cancel) {
  return std::make_unique<GpuRunPool>(max_bytes, cancel);
}

}  // namespace Atoll::tsp
