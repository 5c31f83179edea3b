#include "rank/training/trainer.hpp"

#include <algorithm>
#include <cmath>

namespace Atoll::rank {
namespace {

constexpr double kMinProgress = 1e-4;

// An island's samples in a generation of CMA-ES. A metric has many local optima, in which fewer samples often
// end. So do many more, so a GPU's speed is better spent on several islands.
constexpr int kSamplesOnCpu = 128;
constexpr int kSamplesOnGpu = 256;
constexpr int kIslandsPerGpu = 4;

}  // namespace

Cost min_progress(double unit) { return std::max<Cost>(std::llround(kMinProgress / -unit), 1); }

void resolve_patience(const Split& split, Options& options, std::int64_t usual) {
  if (split.validates && needs_default_stop(options.stop)) resolve(options.rank.patience, usual);
}

std::int64_t patience_of(const Split& split, const Options& options) {
  if (!split.validates || !options.stop.converged.value_or(true)) return 0;
  const std::int64_t patience = options.rank.patience.value_or(0);
  return patience > 0 ? std::max<std::int64_t>(patience / split.patience_divisor, 1) : 0;
}

void resolve_cma_population(Options& options, const Placement& placement) {
  resolve(options.ga.crossover, Crossover::kCma);
  if (!placement.on_gpu()) return resolve_islands(options, placement, kSamplesOnCpu);
  if (!options.ga.population) resolve(options.islands.count, kIslandsPerGpu * placement.total_workers);
  resolve_islands(options, placement, kIslandsPerGpu * kSamplesOnGpu);
}

}  // namespace Atoll::rank
