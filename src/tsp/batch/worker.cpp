#include "tsp/batch/worker.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"
#include "kernels/common/gpu.hpp"
#include "tsp/batch/cpu_run_pool.hpp"
#include "tsp/eax/strategy.hpp"

namespace Atoll::tsp {
namespace {

// A run has a whole GPU to itself about this many times as fast as it has one multiprocessor.
constexpr double kWholeGpuSpeedUp = 24;
// Below this work, setting up a run by itself and synchronising its generations cost more than they save.
constexpr double kMinWorkAlone = 100'000;

}  // namespace

BatchWorker::BatchWorker(Placement placement, const CancelFlag& cancel)
    : placement_(std::move(placement)), cancel_(cancel) {
  // The other half of the memory is for the instances, and for a run that is evolved by itself.
  if (placement_.on_gpu()) {
    gpu::select(placement_.gpus.front());
    pool_ = make_gpu_run_pool(placement_.gpu_memory / 2, cancel);
  } else {
    pool_ = make_cpu_run_pool(placement_.threads, placement_.host_memory / 2, cancel);
  }
}

void BatchWorker::solve(const std::vector<PendingTask>& chunk, const Deliver& deliver) {
  Searches searches = load(chunk);
  while (!searches.empty() && !cancel_.is_set()) {
    make_next_runs(searches);
    std::vector<Solution> solutions;
    std::erase_if(searches, [&](const auto& search) {
      if (search->is_over()) solutions.push_back(search->solution());
      return search->is_over();
    });
    deliver(std::move(solutions));
  }
}

BatchWorker::Searches BatchWorker::load(const std::vector<PendingTask>& chunk) const {
  const int threads_each = chunk.size() == 1 ? placement_.threads : 1;
  Searches searches(chunk.size());
  parallel_for(placement_.threads, std::ssize(chunk), [&](std::int64_t at, int /*thread*/) {
    searches[at] = std::make_unique<InstanceSearch>(chunk[at].index, chunk[at].load(), threads_each);
  });
  return searches;
}

void BatchWorker::make_next_runs(const Searches& searches) {
  std::vector<std::pair<RunSpec, InstanceSearch*>> runs;
  std::vector<double> work;
  for (const auto& search : searches) {
    for (const RunSpec& run : search->next_runs()) {
      runs.emplace_back(run, search.get());
      work.push_back(run.work());
    }
  }
  // Stable, so that an instance's runs stay in order.
  std::ranges::stable_sort(runs, std::greater(), [](const auto& run) { return run.first.work(); });

  const double threshold = whole_device_threshold(std::move(work));
  std::vector<RunSpec> pooled;
  for (const auto& [run, search] : runs) {
    if (run.work() < threshold) pooled.push_back(run);
  }
  const std::size_t alone = runs.size() - pooled.size();
  const std::vector<RunOutcome> outcomes = pool_->evolve(pooled);
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    if (outcomes[at].complete) runs[alone + at].second->record(outcomes[at]);
  }
  for (std::size_t at = 0; at < alone && !cancel_.is_set(); ++at)
    evolve_alone(runs[at].first, *runs[at].second);
}

// The pool takes at least as long as its longest run. The longest runs are taken out while evolving them one
// after another is quicker than that.
double BatchWorker::whole_device_threshold(std::vector<double> work) const {
  const double speed_up = placement_.on_gpu() ? kWholeGpuSpeedUp : placement_.threads;
  std::ranges::sort(work, std::greater());
  double threshold = std::numeric_limits<double>::infinity();
  double remaining = std::reduce(work.begin(), work.end());
  for (const double longest : work) {
    if (longest < kMinWorkAlone || remaining >= longest * speed_up) break;
    threshold = longest;
    remaining -= longest;
  }
  return threshold;
}

void BatchWorker::evolve_alone(const RunSpec& run, InstanceSearch& search) const {
  Communicator alone;
  Timing timing;
  const Context context{alone, placement_, Archipelago(1, run.population, 1, 0), run.seed, timing};
  Eax eax(context, search.route(), {run.children, run.adoption, search.task().warm_start});
  if (!eax.initialise([&] { return cancel_.is_set(); })) return;
  IslandStatistics latest = eax.report(0);
  std::int64_t evaluations = latest.evaluations;
  RunProgress progress(run.limits, latest.best);
  while (!progress.is_at_limit() && !latest.converged) {
    if (cancel_.is_set()) return;
    eax.step(progress.next_generation());
    latest = eax.report(0);
    evaluations += latest.evaluations;
    progress.record_generation(latest.best);
  }
  const Individual best = eax.champion(0);
  search.record({best.cost, evaluations, true}, from_bytes<int>(best.genome));
}

}  // namespace Atoll::tsp
