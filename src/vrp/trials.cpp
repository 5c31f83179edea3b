#include "vrp/trials.hpp"

#include <numeric>
#include <utility>

#include "cluster/threads.hpp"
#include "support/stopwatch.hpp"

namespace Atoll::vrp {

int concurrent_trials(const Context& context, bool is_timed) {
  const Placement& placement = context.placement;
  if (!placement.on_gpu()) return placement.total_threads;
  gpu::select(placement.gpus.front());
  return placement.total_workers *
         std::ranges::min(context.communicator.all_gather_values(GpuAnnealer::concurrent_trials(is_timed)));
}

TrialRunner::TrialRunner(const Context& context, const Model& model)
    : context_(context),
      model_(model),
      concurrent_(concurrent_trials(context, model.is_timed)),
      gpus_(context.placement.gpus.size()) {
  const Placement& placement = context.placement;
  if (placement.on_gpu()) {
    on_each_gpu(placement.gpus, [&](int worker) { gpus_[worker] = std::make_unique<GpuAnnealer>(model); });
  } else {
    tables_.resize(placement.threads);
  }
  workers_before_ = context.communicator.all_gather_values(static_cast<int>(gpus_.size() + tables_.size()));
  workers_before_.insert(workers_before_.begin(), 0);
  std::partial_sum(workers_before_.begin(), workers_before_.end(), workers_before_.begin());
}

int TrialRunner::trials_at_a_time(int iterations) const {
  constexpr int kIterationsOfAThread = 40'000;
  constexpr int kIterationsOfAWarp = 4'000;
  constexpr int kMaxWaves = 64;
  return concurrent_ * std::clamp((gpus_.empty() ? kIterationsOfAThread : kIterationsOfAWarp) / iterations, 1,
                                  gpus_.empty() ? kMaxWaves : 2);
}

std::vector<Outcome> TrialRunner::run(std::span<const Region> regions, std::span<const Trial> trials,
                                      const Annealing& annealing) {
  Communicator& communicator = context_.communicator;
  const auto first_of = [&](int rank) {
    return trials.size() * workers_before_[rank] / workers_before_.back();
  };
  const std::size_t first = first_of(communicator.rank());
  std::vector<Outcome> outcomes(first_of(communicator.rank() + 1) - first);
  Stopwatch watch;
  run_here(regions, trials.subspan(first, outcomes.size()), annealing, outcomes.data());
  context_.timing.evaluate += watch.lap();
  if (communicator.size() == 1) return outcomes;

  std::vector<Outcome> all;
  for (const Bytes& of_rank : communicator.all_gather(bytes_of(outcomes)))
    std::ranges::copy(from_bytes<Outcome>(of_rank), std::back_inserter(all));
  context_.timing.migrate += watch.lap();
  return all;
}

void TrialRunner::run_here(std::span<const Region> regions, std::span<const Trial> trials,
                           const Annealing& annealing, Outcome* outcomes) {
  if (!gpus_.empty()) {
    return on_each_gpu(context_.placement.gpus, [&](int worker) {
      const Range share = block_range(std::ssize(trials), static_cast<int>(gpus_.size()), worker);
      gpus_[worker]->anneal(regions.data(), trials.data() + share.begin, share.size(), annealing,
                            outcomes + share.begin);
    });
  }
  std::vector<int> tabulated(tables_.size(), -1);
  parallel_for(context_.placement.threads, std::ssize(trials), [&](std::int64_t index, int thread) {
    const auto [region, seed] = trials[index];
    tables_[thread].resize(model_.tables_per_region());
    const bool is_tabulated = std::exchange(tabulated[thread], region) == region;
    anneal_on_cpu(model_, regions[region], tables_[thread].data(), is_tabulated, annealing, seed,
                  outcomes[index]);
  });
}

}  // namespace Atoll::vrp
