#include "vrp/trials.hpp"

#include <utility>

#include "cluster/threads.hpp"

namespace Atoll::vrp {

int concurrent_moves(const Placement& placement, bool is_timed) {
  if (!placement.on_gpu()) return placement.threads;
  gpu::select(placement.gpus.front());
  return static_cast<int>(placement.gpus.size()) * GpuAnnealer::concurrent_moves(is_timed);
}

TrialRunner::TrialRunner(Placement placement)
    : placement_(std::move(placement)),
      gpus_(placement_.gpus.size()),
      tables_(placement_.on_gpu() ? 0 : placement_.threads) {
  on_each_gpu(placement_.gpus, [&](int worker) { gpus_[worker] = std::make_unique<GpuAnnealer>(); });
}

void TrialRunner::load(std::vector<Model> models) {
  models_ = std::move(models);
  concurrent_moves_ = concurrent_moves(placement_, models_.front().is_timed);
  on_each_gpu(placement_.gpus, [&](int worker) { gpus_[worker]->load(models_); });
}

std::size_t TrialRunner::trials_at_a_time(const Annealing& annealing) const {
  // Each is about a tenth of a second.
  constexpr int kMovesOfAThread = 60'000;
  constexpr int kMovesOfAWarp = 6'000;
  // Bounds the memory of their tables.
  constexpr int kMaxTrialsOfAGpu = 6'000;
  if (gpus_.empty())
    return std::size_t(concurrent_moves_) *
           std::max(kMovesOfAThread / (annealing.rounds * annealing.width), 1);
  const std::size_t at_once = std::max(concurrent_moves_ / annealing.width, 1);
  return std::min(at_once * std::max(kMovesOfAWarp / annealing.rounds, 1), kMaxTrialsOfAGpu * gpus_.size());
}

void TrialRunner::run_some(Generation& generation) {
  std::span<const Trial> trials = generation.trials_left();
  if (trials.empty()) return;
  trials = trials.first(std::min(trials.size(), trials_at_a_time(trials.front().annealing)));
  const std::span<const Region> regions = generation.regions();
  outcomes_.resize(trials.size());
  if (placement_.on_gpu()) {
    on_each_gpu(placement_.gpus, [&](int worker) {
      const Range share = block_range(std::ssize(trials), static_cast<int>(gpus_.size()), worker);
      gpus_[worker]->anneal(regions.data(), trials.data() + share.begin, share.size(),
                            outcomes_.data() + share.begin);
    });
  } else {
    std::vector<int> tabulated(tables_.size(), -1);
    parallel_for(placement_.threads, std::ssize(trials), [&](std::int64_t index, int thread) {
      const Trial& trial = trials[index];
      const Region& region = regions[trial.region];
      const Model& model = models_[region.model];
      std::vector<LegTable>& tables = tables_[thread];
      tables.resize(std::max<std::size_t>(tables.size(), model.tables_per_region()));
      const bool is_tabulated = std::exchange(tabulated[thread], trial.region) == trial.region;
      anneal_on_cpu(model, region, tables.data(), is_tabulated, trial, outcomes_[index]);
    });
  }
  generation.record(outcomes_);
}

}  // namespace Atoll::vrp
