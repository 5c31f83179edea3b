
#include "engine/checks.hpp"

#include <fmt/core.h>

#include <cmath>

namespace Atoll {

std::string describe(const Bounds& bounds) {
  if (std::isinf(bounds.min)) return "";
  if (std::isinf(bounds.max)) return fmt::format(" from {:.12g}", bounds.min);
  return fmt::format(" from {:.12g} to {:.12g}", bounds.min, bounds.max);
}

void check_common_options(const CommonOptions& options) {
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
  check_bounds("stop.evaluations", stop.evaluations, bounds::kEvaluations);
  check_bounds("stop.seconds", stop.seconds, bounds::kNonNegative);
  check_bounds("stop.target", stop.target, bounds::kAny);
  check_bounds("stop.stall", stop.stall, bounds::kPositiveGenerations);
  check_bounds("stop.walltime", stop.walltime, bounds::kNonNegative);

  const bool has_other_stop =
      stop.generations || stop.evaluations || stop.seconds || stop.target || stop.stall || stop.walltime;
  refuse_if(!stop.converged.value_or(true) && !has_other_stop, "stop.converged",
            "nothing else would end the run; add stop.seconds, stop.generations, stop.target, stop.stall or "
            "stop.walltime");
  refuse_if(options.device == DeviceKind::kCpu && !options.gpus.empty(), "gpus",
            "device is cpu; remove one of the two");
  if (ga.population && islands.count && *ga.population < 2 * *islands.count) {
    throw OptionError("islands.count",
                      fmt::format("each island needs two individuals and there are {} in all; "
                                  "lower it, or raise ga.population",
                                  *ga.population));
  }
}

void refuse_gpus(const CommonOptions& options, const std::string& complaint) {
  if (!options.gpus.empty()) throw OptionError("gpus", complaint);
  if (options.device == DeviceKind::kGpu) throw OptionError("device", complaint);
  if (options.gpus_per_node && !options.device) throw OptionError("gpus_per_node", complaint);
}

}  // namespace Atoll
