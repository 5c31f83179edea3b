#include "api/checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "api/check_bounds.hpp"
#include "tsp/regions/pass.hpp"

namespace Atoll {
namespace {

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
  check_bounds("gpus_per_node", options.gpus_per_node, bounds::kGpusPerNode);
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

void refuse_gpus(const Options& options, const std::string& complaint) {
  if (!options.gpus.empty()) throw OptionError("gpus", complaint);
  if (options.device == DeviceKind::kGpu) throw OptionError("device", complaint);
  if (options.gpus_per_node && !options.device) throw OptionError("gpus_per_node", complaint);
}

void restrict_to_cpu(Options& options) {
  refuse_gpus(options, "nvcc did not compile this program; rebuild it with CUDA");
  options.device = DeviceKind::kCpu;
}

}  // namespace Atoll
