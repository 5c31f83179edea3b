// A pool of runs on a GPU that take their generations together. A generation is two kernels: in one, a block
// for each run finishes the last generation and pairs the parents; in the other, any block breeds any pair.
#include <algorithm>
#include <iterator>

#include "kernels/tsp/batch/device_runs.cuh"
#include "kernels/tsp/batch/evolution.hpp"
#include "kernels/tsp/eax/pair_team.cuh"

namespace Atoll::tsp {
namespace {

using kernels::BlockMemory;
using kernels::kMaxThreadsPerPair;
using kernels::PairTeam;

// A warp that makes a tour mostly waits for memory, so a multiprocessor takes up to this many.
constexpr int kInitialisersPerMultiprocessor = 32;

// An individual to make, or a parent A to breed.
struct Member {
  int run;
  int individual;
};

// The members that a kernel's blocks take one at a time. Both counters start at 0.
struct MemberQueue {
  struct Counters {
    int listed;
    int taken;
  };
  Member* members;
  Counters* counters;

  // Collective.
  __device__ void list(int run, int population) const {
    const int first =
        PairTeam::broadcast(PairTeam::is_leader() ? atomicAdd(&counters->listed, population) : 0);
    for (int i = PairTeam::lane(); i < population; i += PairTeam::size()) members[first + i] = {run, i};
  }

  // Collective. Returns null once all are taken.
  template <class Team>
  __device__ const Member* take(const Team& team) const {
    const int index = team.broadcast(team.is_leader() ? atomicAdd(&counters->taken, 1) : 0);
    return index < counters->listed ? members + index : nullptr;
  }
};

// All are in device memory, and all but the queue are indexed by run.
struct LockstepRuns {
  const DeviceRun* runs;
  char* const* memory;
  const RunWorkspace* workspaces;  // in that memory
  RunHistory* histories;
  MemberQueue queue;
};

// A block for each run.
__global__ void clear_runs(const __grid_constant__ LockstepRuns all) {
  const RunSpec& run = all.runs[blockIdx.x].spec;
  Evolution<PairTeam>(PairTeam(), run, Arena(all.memory[blockIdx.x])).clear();
  all.queue.list(blockIdx.x, run.population);
}

// A block is one warp. The bound leaves registers for all of a multiprocessor's initialisers. It is stated as
// one large block, since some GPUs hold only 16 or 24 blocks, however small.
__global__ __launch_bounds__(kInitialisersPerMultiprocessor* kWarpSize) void make_members(
    const __grid_constant__ LockstepRuns all, BlockMemory memory, const CancelFlag* cancel) {
  while (const Member* const member = all.queue.take(WarpTeam())) {
    if (WarpTeam::any(WarpTeam::is_leader() && cancel->is_set())) return;
    const RunWorkspace& workspace = all.workspaces[member->run];
    const Population population = workspace.state->population;
    const Cost length = make_individual(WarpTeam(), memory.arena(), population,
                                        all.runs[member->run].spec.seed, member->individual);
    if (WarpTeam::is_leader()) workspace.lengths[member->individual] = length;
  }
}

// A block for each run.
__global__ __launch_bounds__(kMaxThreadsPerPair) void turn_generations(
    const __grid_constant__ LockstepRuns all, bool first) {
  const DeviceRun& run = all.runs[blockIdx.x];
  if (run.statistics->complete) return;
  RunHistory& history = all.histories[blockIdx.x];
  Evolution<PairTeam> evolution(PairTeam(), run.spec, Arena(all.memory[blockIdx.x]), history);
  if (first) {
    evolution.finish_initialisation();
  } else {
    evolution.finish_generation();
  }
  if (evolution.is_over()) {
    const RunStatistics statistics = evolution.finish(run.order);
    if (PairTeam::is_leader()) *run.statistics = statistics;
    return;
  }
  evolution.pair_parents();
  if (PairTeam::is_leader()) history = evolution.history();
  all.queue.list(blockIdx.x, run.spec.population);
}

__global__ __launch_bounds__(kMaxThreadsPerPair, kWarpsPerMultiprocessor / kMaxWarps) void breed_members(
    const __grid_constant__ LockstepRuns all, BlockMemory memory) {
  // The breeder reads these all the time.
  __shared__ alignas(RunState) char storage[sizeof(RunState)];
  RunState& state = *reinterpret_cast<RunState*>(storage);
  while (const Member* const member = all.queue.take(PairTeam())) {
    const RunWorkspace& run = all.workspaces[member->run];
    if (PairTeam::is_leader()) state = *run.state;
    const BreedingWorkspace& workspace =
        kernels::make_breeding_workspace(memory, run.state->population.graph.cities);
    const int parent_a = member->individual;
    Breeder<PairTeam> breeder(PairTeam(), state.population, state.plan, workspace, parent_a,
                              run.pairings[parent_a]);
    const PairResult result = breeder.breed(state.edits);
    if (PairTeam::is_leader()) run.results[parent_a] = result;
  }
}

class LockstepPool : public RunPool {
 public:
  LockstepPool(std::size_t max_bytes, const CancelFlag& cancel) : max_bytes_(max_bytes), cancel_(cancel) {
    gpu::allow_all_shared_memory(breed_members);
  }

  // In groups that fit in memory.
  std::vector<RunOutcome> evolve(const std::vector<RunSpec>& runs) override {
    std::vector<RunOutcome> outcomes;
    for (auto next = runs.begin(); next != runs.end();) {
      std::vector<RunSpec> group;
      std::size_t bytes = 0;
      while (next != runs.end() && (group.empty() || bytes + bytes_of(*next) <= max_bytes_)) {
        bytes += bytes_of(*next);
        group.push_back(*next++);
      }
      evolve_together(group, populations_.reserve<char>(bytes));
      std::vector<RunOutcome> found = transfer_.download();
      std::move(found.begin(), found.end(), std::back_inserter(outcomes));
    }
    return outcomes;
  }

 private:
  static std::size_t bytes_of(const RunSpec& run) { return run_arena_size(run, 0).global; }

  // One block's buffers for a workspace of any of the runs. `global` is left null.
  template <class Workspace, class... Arguments>
  static BlockMemory memory_for(const std::vector<RunSpec>& runs, std::size_t shared,
                                Arguments... arguments) {
    BlockMemory memory{nullptr, 0, shared};
    for (const RunSpec& run : runs) {
      Arena counter(nullptr, nullptr, shared);
      static_cast<void>(Workspace(counter, run.graph.cities, arguments...));
      memory.global_bytes = std::max(memory.global_bytes, counter.global_bytes());
    }
    return memory;
  }

  // Gives `memory` its buffers, for as many of the blocks as fit in half of the populations' limit. Returns
  // their number.
  int reserve_blocks(int wanted, BlockMemory& memory) {
    const std::size_t blocks = std::clamp<std::size_t>(max_bytes_ / 2 / memory.global_bytes, 1, wanted);
    memory.global = teams_.reserve<char>(blocks * memory.global_bytes);
    return static_cast<int>(blocks);
  }

  void evolve_together(const std::vector<RunSpec>& runs, char* memory) {
    std::vector<char*> memories;
    std::vector<RunWorkspace> workspaces;
    int members = 0;
    for (const RunSpec& run : runs) {
      Arena arena(memory);
      memories.push_back(memory);
      workspaces.emplace_back(arena, run.graph.cities, run.population);
      memory += bytes_of(run);
      members += run.population;
    }
    const LockstepRuns all{transfer_.upload(runs),
                           memories_.upload(memories, stream_),
                           workspaces_.upload(workspaces, stream_),
                           histories_.reserve<RunHistory>(runs.size()),
                           {members_.reserve<Member>(members), counters_.data()}};
    initialise(runs, all, members);
    for (bool first = true; members > 0 && !cancel_.is_set(); first = false)
      members = make_generation(runs, all, members, first);
  }

  void initialise(const std::vector<RunSpec>& runs, const LockstepRuns& all, int members) {
    stream_.zero_bytes(counters_.data(), sizeof(MemberQueue::Counters));
    gpu::launch(clear_runs, {static_cast<int>(runs.size()), kMaxThreadsPerPair}, stream_, all);
    BlockMemory memory = memory_for<TwoOptWorkspace>(runs, 0);
    const int blocks = reserve_blocks(
        std::min(members, gpu::current().multiprocessors * kInitialisersPerMultiprocessor), memory);
    gpu::launch(make_members, {blocks, kWarpSize}, stream_, all, memory, &cancel_);
    stream_.wait();
  }

  // Returns how many pairs were bred, which is at most `max_pairs`.
  int make_generation(const std::vector<RunSpec>& runs, const LockstepRuns& all, int max_pairs, bool first) {
    const auto largest = std::max_element(
        runs.begin(), runs.end(),
        [](const RunSpec& one, const RunSpec& other) { return one.graph.cities < other.graph.cities; });
    const auto [teams, warps] =
        GpuTeams::for_pairs(max_pairs, largest->graph.cities, gpu::current().multiprocessors);
    BlockMemory memory = memory_for<BreedingWorkspace>(runs, kernels::shared_capacity(warps), warps);
    const int blocks = reserve_blocks(teams, memory);

    stream_.zero_bytes(counters_.data(), sizeof(MemberQueue::Counters));
    gpu::launch(turn_generations, {static_cast<int>(runs.size()), kMaxThreadsPerPair}, stream_, all, first);
    gpu::launch(breed_members, {blocks, kWarpSize * warps, memory.shared_bytes}, stream_, all, memory);
    stream_.copy(host_counters_.data(), counters_.data(), 1);
    stream_.wait();
    return host_counters_[0].listed;
  }

  std::size_t max_bytes_;
  const CancelFlag& cancel_;
  gpu::Stream stream_;
  RunTransfer transfer_{stream_};
  DeviceScratch populations_;
  DeviceScratch teams_;
  DeviceScratch memories_;
  DeviceScratch workspaces_;
  DeviceScratch histories_;
  DeviceScratch members_;
  gpu::DeviceBuffer<MemberQueue::Counters> counters_{1};
  gpu::HostBuffer<MemberQueue::Counters> host_counters_{1, /*pinned=*/true};
};

}  // namespace

std::unique_ptr<RunPool> make_lockstep_pool(std::size_t max_bytes, const CancelFlag& cancel) {
  return std::make_unique<LockstepPool>(max_bytes, cancel);
}

}  // namespace Atoll::tsp
