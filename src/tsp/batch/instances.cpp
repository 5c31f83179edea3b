#include "tsp/batch/instances.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"
#include "tsp/batch/search.hpp"
#include "tsp/eax/strategy.hpp"

namespace Atoll::tsp {
namespace {

// A run has a whole GPU to itself about this many times as fast as it has one multiprocessor.
constexpr double kWholeGpuSpeedUp = 24;
// Below this work, setting up a run by itself and synchronising its generations cost more than they save.
constexpr double kMinWorkAlone = 100'000;

// The weights of a chunk. The least fills the device, and the most bounds the memory and the loss by a kill.
constexpr ChunkWeights kGpuChunk{132'000, 400'000};
constexpr ChunkWeights kChunkPerThread{200, 3200};

// An instance of more cities fills a device by itself.
constexpr int kMaxPooledCities = 2000;
// This many entries of a matrix take as much memory as a city with its candidates.
constexpr int kMatrixEntriesPerCity = 50;

class InstanceSolver {
 public:
  explicit InstanceSolver(const Worker& worker) : worker_(worker), placement_(worker.placement()) {}

  void solve(const std::vector<PendingTask>& chunk, const Deliver& deliver) const;

 private:
  using Searches = std::vector<std::unique_ptr<InstanceSearch>>;

  Searches load(const std::vector<PendingTask>& chunk) const;
  void make_next_runs(const Searches& searches) const;
  // The least work of a run that is evolved by itself.
  double whole_device_threshold(std::vector<double> work) const;
  void evolve_alone(const RunSpec& run, InstanceSearch& search) const;

  const Worker& worker_;
  const Placement& placement_;
};

void InstanceSolver::solve(const std::vector<PendingTask>& chunk, const Deliver& deliver) const {
  Searches searches = load(chunk);
  while (!searches.empty() && !worker_.is_cancelled()) {
    make_next_runs(searches);
    ByteWriter solutions;
    std::erase_if(searches, [&](const auto& search) {
      if (search->is_over()) put_solution(solutions, search->solution());
      return search->is_over();
    });
    deliver(solutions.take());
  }
}

InstanceSolver::Searches InstanceSolver::load(const std::vector<PendingTask>& chunk) const {
  const int threads_each = chunk.size() == 1 ? placement_.threads : 1;
  Searches searches(chunk.size());
  parallel_for(placement_.threads, std::ssize(chunk), [&](std::int64_t at, int /*thread*/) {
    searches[at] = std::make_unique<InstanceSearch>(chunk[at].index, chunk[at].load(), threads_each);
  });
  return searches;
}

void InstanceSolver::make_next_runs(const Searches& searches) const {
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
  const std::vector<RunOutcome> outcomes = worker_.pool_for_small_runs().evolve(pooled);
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    if (outcomes[at].complete) runs[alone + at].second->record(outcomes[at]);
  }
  for (std::size_t at = 0; at < alone && !worker_.is_cancelled(); ++at)
    evolve_alone(runs[at].first, *runs[at].second);
}

// The pool takes at least as long as its longest run. The longest runs are taken out while evolving them one
// after another is quicker than that.
double InstanceSolver::whole_device_threshold(std::vector<double> work) const {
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

void InstanceSolver::evolve_alone(const RunSpec& run, InstanceSearch& search) const {
  Communicator alone;
  Timing timing;
  const Context context{alone, placement_, Archipelago(1, run.population, 1, 0), run.seed, timing};
  Eax eax(context, search.route(), {run.children, run.adoption, search.task().warm_start});
  if (!eax.initialise([&] { return worker_.is_cancelled(); })) return;
  IslandStatistics latest = eax.report(0);
  std::int64_t evaluations = latest.evaluations;
  RunProgress progress(run.limits, latest.best);
  while (!progress.is_at_limit() && !latest.converged) {
    if (worker_.is_cancelled()) return;
    eax.step(progress.next_generation());
    latest = eax.report(0);
    evaluations += latest.evaluations;
    progress.record_generation(latest.best);
  }
  const Individual best = eax.champion(0);
  search.record({best.cost, evaluations, true}, from_bytes<int>(best.genome));
}

}  // namespace

std::int32_t scheduling_weight(const Instance& instance) {
  if (instance.size > kMaxPooledCities) return kGpuChunk.max;
  return instance.size + static_cast<std::int32_t>(instance.matrix.size() / kMatrixEntriesPerCity);
}

ChunkWeights instance_chunk_weights(const Placement& placement) {
  if (placement.on_gpu()) return kGpuChunk;
  return {kChunkPerThread.min * placement.threads, kChunkPerThread.max * placement.threads};
}

Chunk chunk_of_instances(std::vector<PendingTask> tasks) {
  return [tasks = std::move(tasks)](const Worker& worker, const Deliver& deliver) {
    InstanceSolver(worker).solve(tasks, deliver);
  };
}

}  // namespace Atoll::tsp
