#include "tsp/batch/run_pools.hpp"

#include <algorithm>

#include "cluster/threads.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/tsp/batch/evolution.hpp"
#include "tsp/eax/sizing.hpp"

namespace Atoll::tsp {
namespace {

// Under a watchdog, the populations that evolve together. Their first tours take a multiprocessor well under
// a second.
constexpr std::size_t kWatchdogBytesPerMultiprocessor = std::size_t{16} << 20;

// Each run has one thread. The populations take at most `max_bytes`, unless one alone needs more.
class CpuRunPool : public RunPool {
 public:
  CpuRunPool(int threads, std::size_t max_bytes, const CancelFlag& cancel)
      : threads_(threads), max_bytes_(max_bytes), cancel_(cancel) {}

  std::vector<RunOutcome> evolve(const std::vector<RunSpec>& runs) override {
    if (runs.empty()) return {};
    std::size_t run_bytes = 0;
    std::size_t subteam_bytes = 0;
    for (const RunSpec& run : runs) {
      run_bytes = std::max(run_bytes, run_arena_size(run, 0).global);
      subteam_bytes = std::max(subteam_bytes, subteam_arena_size(run, 0).global);
    }
    const std::size_t bytes = run_bytes + subteam_bytes;
    const auto threads = static_cast<int>(std::clamp<std::size_t>(max_bytes_ / bytes, 1, threads_));

    // Left uninitialised: the edit lists are sized for the worst case, and untouched pages cost nothing.
    std::vector<std::unique_ptr<char[]>> memory(threads);
    std::vector<RunOutcome> outcomes(runs.size());
    parallel_for(threads, std::ssize(runs), [&](std::int64_t index, int thread) {
      if (!memory[thread]) memory[thread].reset(new char[bytes]);
      char* const mine = memory[thread].get();
      std::vector<int> order(runs[index].graph.cities);
      Evolution<SerialTeam> evolution(SerialTeam(), runs[index], Arena(mine));
      const RunStatistics statistics = evolution.run(Arena(mine + run_bytes), cancel_, order.data());
      outcomes[index] = {statistics, std::move(order)};
    });
    return outcomes;
  }

 private:
  int threads_;
  std::size_t max_bytes_;
  const CancelFlag& cancel_;
};

}  // namespace

RunPools::RunPools(const Worker& worker) {
  const Placement& placement = worker.placement();
  const auto max_bytes = static_cast<std::size_t>(kPoolShareOfMemory * bytes_available(placement));
  if (has_watchdog(placement)) {
    // Its launches last one generation, where the other pool's last whole runs.
    pool_ = make_lockstep_pool(
        std::min(max_bytes, gpu::current().multiprocessors * kWatchdogBytesPerMultiprocessor),
        worker.cancel_flag());
  } else if (placement.on_gpu()) {
    small_runs_pool_ = make_gpu_run_pool(max_bytes, worker.cancel_flag());
    pool_ = make_lockstep_pool(max_bytes, worker.cancel_flag());
  } else {
    pool_ = std::make_unique<CpuRunPool>(placement.threads, max_bytes, worker.cancel_flag());
  }
}

std::vector<RunOutcome> RunPools::evolve(const std::vector<RunSpec>& runs) const {
  std::vector<RunOutcome> outcomes(runs.size());
  for (const bool small : {false, true}) {
    std::vector<RunSpec> group;
    std::vector<RunOutcome*> places;
    for (std::size_t at = 0; at < runs.size(); ++at) {
      if ((small_runs_pool_ && runs[at].graph.cities <= kMaxTabulatedCities) != small) continue;
      group.push_back(runs[at]);
      places.push_back(&outcomes[at]);
    }
    if (group.empty()) continue;
    std::vector<RunOutcome> found = (small ? small_runs_pool_ : pool_)->evolve(group);
    for (std::size_t at = 0; at < found.size(); ++at) *places[at] = std::move(found[at]);
  }
  return outcomes;
}

}  // namespace Atoll::tsp
