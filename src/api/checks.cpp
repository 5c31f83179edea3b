#include "api/checks.hpp"

#include <fmt/core.h>

#include <cmath>
#include <type_traits>

#include "api/bounds.hpp"
#include "rank/metrics.hpp"
#include "tsp/regions/pass.hpp"

namespace Atoll {
namespace {

template <class Number>
void check_bounds(const char* option, Number value, const Bounds& bounds) {
  if (std::isfinite(value) && bounds.contain(static_cast<double>(value))) return;
  throw OptionError(option,
                    fmt::format("it cannot be {}; give {}{}", value,
                                std::is_integral_v<Number> ? "an integer" : "a number", describe(bounds)));
}

template <class Number>
void check_bounds(const char* option, const std::optional<Number>& value, const Bounds& bounds) {
  if (value) check_bounds(option, *value, bounds);
}

void check_method(const Options& options) {
  const TspOptions& tsp = options.tsp;
  try {
    tsp::parse_schedule(tsp.passes.value_or(""));
  } catch (const InputError& error) {
    throw OptionError("tsp.passes", error.what());
  }
  const bool has_regions = tsp.method == TspMethod::kRegions;
  if (options.ga.crossover == Crossover::kOrder && (has_regions || tsp.passes))
    throw OptionError("ga.crossover", "regions and passes need ga.crossover=eax");
  if (has_regions && options.islands.count > 1)
    throw OptionError("islands.count", "tsp.method=regions improves a single tour; remove one of the two");
}

}  // namespace

std::string describe(const Bounds& bounds) {
  if (std::isinf(bounds.min)) return "";
  if (std::isinf(bounds.max)) return fmt::format(" from {:.12g}", bounds.min);
  return fmt::format(" from {:.12g} to {:.12g}", bounds.min, bounds.max);
}

void check_common_options(const Options& options) {
  const GaOptions& ga = options.ga;
  const IslandOptions& islands = options.islands;
  const StopConditions& stop = options.stop;
  check_bounds("seed", options.seed, bounds::kNonNegative);
  for (const int gpu : options.gpus) check_bounds("gpus", gpu, bounds::kGpuIndex);
  check_bounds("threads", options.threads, bounds::kThreads);
  check_bounds("ga.population", ga.population, bounds::kPopulation);
  check_bounds("ga.tournament", ga.tournament, bounds::kTournament);
  check_bounds("ga.elites", ga.elites, bounds::kIndividuals);
  check_bounds("ga.crossover_rate", ga.crossover_rate, bounds::kFraction);
  check_bounds("ga.mutation_rate", ga.mutation_rate, bounds::kFraction);
  check_bounds("islands.count", islands.count, bounds::kIslands);
  check_bounds("islands.interval", islands.interval, bounds::kPositiveGenerations);
  check_bounds("islands.migrants", islands.migrants, bounds::kIndividuals);
  check_bounds("stop.generations", stop.generations, bounds::kGenerations);
  check_bounds("stop.seconds", stop.seconds, bounds::kNonNegative);
  check_bounds("stop.target", stop.target, bounds::kAny);
  check_bounds("stop.stall", stop.stall, bounds::kPositiveGenerations);
  check_bounds("stop.walltime", stop.walltime, bounds::kNonNegative);

  if (options.device == DeviceKind::kCpu && !options.gpus.empty()) {
    throw OptionError("gpus", "device is cpu; remove one of the two");
  }
  if (ga.population && islands.count && *ga.population < 2 * *islands.count) {
    throw OptionError("islands.count",
                      fmt::format("each island needs two individuals and there are {} in all; "
                                  "lower it, or raise ga.population",
                                  *ga.population));
  }
}

void check_tsp_options(const Options& options) {
  const TspOptions& tsp = options.tsp;
  check_bounds("tsp.children", tsp.children, bounds::kChildren);
  check_bounds("tsp.adoption", tsp.adoption, bounds::kFraction);

  const Crossover crossover = options.ga.crossover.value_or(Crossover::kEax);
  if (tsp.route == RouteKind::kClosed && tsp.end) {
    throw OptionError("tsp.end", "a closed route ends where it starts; add tsp.route=open");
  }
  if (crossover != Crossover::kEax && crossover != Crossover::kOrder) {
    throw OptionError("ga.crossover", "that is for weights; tours take eax or order");
  }
  if (tsp.route == RouteKind::kOpen && crossover == Crossover::kOrder) {
    throw OptionError("ga.crossover", "open routes need ga.crossover=eax");
  }
  check_method(options);
  check_common_options(options);
}

void check_batch_options(const Options& options) {
  check_bounds("batch.seeds", options.batch.seeds, bounds::kSeeds);
  check_tsp_options(options);
  if (options.ga.crossover == Crossover::kOrder) throw OptionError("ga.crossover", "a batch takes eax");
  if (options.islands.count > 1) {
    throw OptionError("islands.count", "each run of a batch is one island; set batch.seeds for more runs");
  }
  if (options.tsp.method == TspMethod::kRegions || options.tsp.passes) {
    throw OptionError(options.tsp.passes ? "tsp.passes" : "tsp.method",
                      "a batch evolves each tour whole; remove it");
  }
  if (!options.stop.converged.value_or(true))
    throw OptionError("stop.converged",
                      "a batch's runs end when they converge; set batch.seeds for more runs");
  if (options.stop.target)
    throw OptionError("stop.target", "the instances of a batch have no common target; remove it");
}

void check_rank_options(const Options& options) {
  const RankOptions& ranking = options.rank;
  check_bounds("rank.holdout", ranking.holdout, bounds::kHoldout);
  check_bounds("rank.patience", ranking.patience, bounds::kGenerations);
  check_bounds("rank.ridge", ranking.ridge, bounds::kRidge);
  check_bounds("rank.step", ranking.step, bounds::kStep);
  check_bounds("rank.step_lengths", ranking.step_lengths, bounds::kStepLengths);
  check_bounds("rank.pull", ranking.pull, bounds::kFraction);
  check_bounds("rank.shrink", ranking.shrink, bounds::kFraction);

  if (!rank::parse_metric(ranking.fitness)) {
    throw OptionError("rank.fitness", "write ndcg@K, err@K or p@K with K from 1, or map, mrr or accuracy");
  }
  if (options.ga.crossover == Crossover::kEax || options.ga.crossover == Crossover::kOrder) {
    throw OptionError("ga.crossover", "that is for tours; use blend or uniform");
  }
  check_common_options(options);
}

void restrict_to_cpu(Options& options) {
  if (options.device == DeviceKind::kGpu || !options.gpus.empty()) {
    throw OptionError(options.gpus.empty() ? "device" : "gpus",
                      "nvcc did not compile this program; rebuild it with CUDA");
  }
  options.device = DeviceKind::kCpu;
}

}  // namespace Atoll
