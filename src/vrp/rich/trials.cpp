#include "vrp/rich/trials.hpp"

#include <utility>

namespace Atoll::vrp::rich {

TrialRunner::TrialRunner(const Prepared& prepared, Placement placement)
    : prepared_(prepared),
      placement_(std::move(placement)),
      gpus_(placement_.gpus.size()),
      memories_(placement_.threads) {
  on_each_gpu(placement_.gpus, [&](int worker) {
    gpus_[worker] = std::make_unique<GpuAnnealer>(prepared.model(), prepared.arrays());
  });
  for (const int gpu : placement_.gpus) gpu_trials_ += gpu::survey().devices[gpu].multiprocessors;
}

Range TrialRunner::run_some(Generation& generation, Range trials) {
  // Each is about a tenth of a second.
  constexpr int kMovesOfAThread = 10'000;
  constexpr int kRoundsOfABlock = 2'000;
  if (trials.size() == 0) return trials;
  const Batch batch = generation.batch(trials.begin);
  const Annealing& annealing = batch.trials->annealing;
  const std::int64_t at_a_time =
      placement_.on_gpu() ? std::int64_t{gpu_trials_} * std::max(kRoundsOfABlock / annealing.rounds, 1)
                          : std::int64_t{placement_.threads} *
                                std::max(kMovesOfAThread / (annealing.rounds * annealing.width), 1);
  const auto count = static_cast<int>(std::min<std::int64_t>(trials.size(), at_a_time));
  if (placement_.on_gpu()) {
    on_each_gpu(placement_.gpus, [&](int worker) {
      const Range share = block_range(count, static_cast<int>(gpus_.size()), worker);
      gpus_[worker]->anneal(generation.batch(trials.begin + share.begin), share.size());
    });
  } else {
    parallel_for(placement_.threads, count, [&](std::int64_t trial, int thread) {
      anneal_on_cpu(prepared_.model(), batch, static_cast<int>(trial), memories_[thread]);
    });
  }
  generation.record(trials.begin, count);
  return {trials.begin + count, trials.end};
}

}  // namespace Atoll::vrp::rich
