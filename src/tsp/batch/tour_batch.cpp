#include "tsp/batch/tour_batch.hpp"

#include <algorithm>

#include "cluster/threads.hpp"
#include "support/hash.hpp"
#include "tsp/batch/run_pools.hpp"
#include "tsp/batch/search.hpp"
#include "tsp/eax/eax.hpp"
#include "tsp/eax/sizing.hpp"

namespace Atoll::tsp {
namespace {

// A run has a whole GPU to itself about this many times as fast as it has one multiprocessor.
constexpr double kWholeGpuSpeedUp = 24;
// Below this work, setting up a run by itself and synchronising its generations cost more than they save.
constexpr double kMinWorkAlone = 100'000;

// The weights of a chunk, in cities. The least fills the device, and the most bounds the memory and the loss
// by a kill.
constexpr ChunkWeights kGpuChunk{132'000, 400'000};
constexpr ChunkWeights kChunkPerThread{200, 3200};

// An instance of more cities fills a device by itself.
constexpr int kMaxPooledCities = 2000;
// This many entries of a matrix take as much memory as a city with its candidates.
constexpr int kMatrixEntriesPerCity = 50;

using Searches = std::vector<std::unique_ptr<InstanceSearch>>;

struct PlannedRun {
  RunSpec spec;
  InstanceSearch* search;
};

Searches prepare(const std::vector<TourBatch::Pending>& chunk, const Worker& worker) {
  Placement share = worker.placement();
  if (chunk.size() > 1) share.threads = 1;
  Searches searches(chunk.size());
  parallel_for(worker.placement().threads, std::ssize(chunk), [&](std::int64_t at, int /*thread*/) {
    Communicator alone;
    const Preparation preparation{alone, share, Observer::none(), [&] { return worker.is_cancelled(); }};
    searches[at] = std::make_unique<InstanceSearch>(chunk[at].index, chunk[at].load(), preparation);
  });
  return searches;
}

// The pool takes at least as long as its longest run. So the longest, which come first, are taken out while
// evolving them one after another is quicker than that.
std::size_t count_runs_to_evolve_alone(const std::vector<PlannedRun>& runs, const Placement& placement) {
  const double speed_up = placement.on_gpu() ? kWholeGpuSpeedUp : placement.threads;
  double remaining = 0;
  for (const PlannedRun& run : runs) remaining += run.spec.work();
  std::size_t alone = 0;
  for (; alone < runs.size(); ++alone) {
    const double longest = runs[alone].spec.work();
    if (runs[alone].spec.graph.cities > kMaxCitiesInOneLaunch && has_watchdog(placement)) continue;
    if (longest < kMinWorkAlone || remaining >= longest * speed_up) break;
    remaining -= longest;
  }
  return alone;
}

void make_next_runs(const Searches& searches, Worker& worker) {
  std::vector<PlannedRun> runs;
  for (const auto& search : searches) {
    for (const RunSpec& run : search->next_runs()) runs.push_back({run, search.get()});
  }
  // Stable, so that an instance's runs stay in order.
  std::ranges::stable_sort(runs, std::greater(), [](const PlannedRun& run) { return run.spec.work(); });
  const std::size_t alone = count_runs_to_evolve_alone(runs, worker.placement());

  for (const auto& [run, search] : std::span(runs).first(alone)) {
    const Prepared& prepared = search->prepared();
    const LoneRun outcome = evolve_alone(prepared.spec(), worker.placement(), run.seed, run.population,
                                         {run.children, run.adoption, prepared.warm_start()}, run.limits,
                                         [&] { return worker.is_cancelled(); });
    if (!outcome.complete) return;
    search->record(outcome, outcome.tour);
  }
  std::vector<RunSpec> pooled;
  for (const PlannedRun& run : std::span(runs).subspan(alone)) pooled.push_back(run.spec);
  const std::vector<RunOutcome> outcomes = worker.tools<RunPools>().evolve(pooled);
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    if (outcomes[at].complete) runs[alone + at].search->record(outcomes[at]);
  }
}

}  // namespace

std::uint64_t fingerprint_of(const Instance& instance, const TspOptions& options) {
  Hash hash;
  hash.add(instance.fingerprint()).add(options.route == RouteKind::kOpen);
  return hash.add(options.start.value_or(kNoCity))
      .add(options.end.value_or(kNoCity))
      .add(bytes_of(options.initial))
      .value();
}

InstanceFacts TourBatch::facts_of(const Task& task) const {
  const Instance& instance = task.instance;
  const std::int64_t weight = instance.size > kMaxPooledCities
                                  ? kGpuChunk.max
                                  : instance.size + std::ssize(instance.matrix) / kMatrixEntriesPerCity;
  return {fingerprint_of(instance, task.options.tsp), static_cast<std::int32_t>(weight)};
}

SolutionFacts TourBatch::facts_of_solution(const Solution& solution) const {
  const TourSolution tour = TourSolution::decode(solution.content);
  return {tour.length, tour.evaluations, Hash().add(solution.index).add(bytes_of(tour.order)).value()};
}

ChunkWeights TourBatch::chunk_weights() const {
  if (placement_.on_gpu()) return kGpuChunk;
  return {kChunkPerThread.min * placement_.threads, kChunkPerThread.max * placement_.threads};
}

void TourBatch::solve(const std::vector<Pending>& chunk, Worker& worker,
                      const DeliverSolution& deliver) const {
  Searches searches = prepare(chunk, worker);
  while (!searches.empty() && !worker.is_cancelled()) {
    make_next_runs(searches, worker);
    std::erase_if(searches, [&](const auto& search) {
      if (search->is_over()) deliver({search->index(), search->solution().encode()});
      return search->is_over();
    });
  }
}

}  // namespace Atoll::tsp
