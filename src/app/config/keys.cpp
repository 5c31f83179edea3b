#include "app/config/keys.hpp"

namespace Atoll {
namespace {

Keys general_keys(CommonOptions& options) {
  const Choices<DeviceKind> devices{{"gpu", DeviceKind::kGpu}, {"cpu", DeviceKind::kCpu}};
  return {
      {.name = "seed", .field = Field(options.seed), .help = "Decides every random choice."},
      {.name = "device",
       .field = Field(options.device, devices),
       .automatic = true,
       .role = Role::kLocal,
       .help = "Where to run. `gpu` is an error without one."},
      {.name = "gpus",
       .field = Field(options.gpus),
       .bounds = bounds::kGpuIndex,
       .automatic = true,
       .role = Role::kLocal,
       .help = "Each rank's devices, one worker each; `[0,0]` puts two on one card. Auto: the node's GPUs, "
               "shared out among its ranks."},
      {.name = "gpus_per_node",
       .field = Field(options.gpus_per_node),
       .bounds = bounds::kGpusPerNode,
       .automatic = true,
       .role = Role::kLocal,
       .help = "The most GPUs that a node's ranks take together. Unless `device` is `cpu`, it is an error to "
               "have none. Auto: all that the node shows."},
      {.name = "threads",
       .field = Field(options.threads),
       .bounds = bounds::kThreads,
       .automatic = true,
       .role = Role::kLocal,
       .help = "Threads per rank. Auto: the rank's share of the cores."},
      {.name = "accept",
       .field = Field(options.accept),
       .role = Role::kChangeable,
       .help = "The names of data checks to overrule, as their refusals give them."},
      {.name = "checks",
       .field = Field(options.checks),
       .automatic = true,
       .help = "`false` drops every data check, and takes the rows as they come. Auto: `true`, unless a run "
               "that was stored without this key is resumed."},
  };
}

Keys ga_keys(GaOptions& ga) {
  const Choices<Crossover> crossovers{{"eax", Crossover::kEax},
                                      {"order", Crossover::kOrder},
                                      {"blend", Crossover::kBlend},
                                      {"uniform", Crossover::kUniform},
                                      {"cma", Crossover::kCma}};
  const Choices<Selection> selections{{"tournament", Selection::kTournament},
                                      {"roulette", Selection::kRoulette}};
  return {
      {.name = "ga.population",
       .field = Field(ga.population),
       .bounds = bounds::kPopulation,
       .automatic = true,
       .help = "Individuals in all. Auto: from the problem's size, the GPU workers and `stop.seconds`."},
      {.name = "ga.crossover",
       .field = Field(ga.crossover, crossovers),
       .automatic = true,
       .help = "For permutations, `eax` or `order`. For real vectors, `blend`, `uniform`, or `cma` for "
               "CMA-ES. Auto: the first of these that the problem takes."},
      {.name = "ga.selection",
       .field = Field(ga.selection, selections),
       .help = "How parents are picked; roulette weights them by fitness. EAX pairs everyone instead."},
      {.name = "ga.tournament",
       .field = Field(ga.tournament),
       .bounds = bounds::kTournament,
       .automatic = true,
       .help = "Contestants in a tournament."},
      {.name = "ga.elites",
       .field = Field(ga.elites),
       .bounds = bounds::kIndividuals,
       .help = "The best of each island that pass unchanged to the next generation."},
      {.name = "ga.crossover_rate",
       .field = Field(ga.crossover_rate),
       .bounds = bounds::kFraction,
       .automatic = true,
       .help = "The chance that a child has two parents."},
      {.name = "ga.mutation_rate",
       .field = Field(ga.mutation_rate),
       .bounds = bounds::kFraction,
       .automatic = true,
       .help = "The chance that a permutation is changed, or that a real gene is moved."},
  };
}

Keys island_keys(IslandOptions& islands) {
  const Choices<Topology> topologies{
      {"ring", Topology::kRing}, {"full", Topology::kFull}, {"random", Topology::kRandom}};
  return {
      {.name = "islands.count",
       .field = Field(islands.count),
       .bounds = bounds::kIslands,
       .automatic = true,
       .help = "Auto: one per GPU worker, or per rank without GPUs. For EAX, one that spans them all. For a "
               "model that CMA-ES tunes, four per GPU worker unless `ga.population` is set."},
      {.name = "islands.topology",
       .field = Field(islands.topology, topologies),
       .help = "Who sends migrants to whom."},
      {.name = "islands.interval",
       .field = Field(islands.interval),
       .bounds = bounds::kPositiveGenerations,
       .help = "Generations between migrations."},
      {.name = "islands.migrants",
       .field = Field(islands.migrants),
       .bounds = bounds::kIndividuals,
       .help = "How many individuals each island takes in, up to half of it."},
  };
}

Keys stop_keys(StopConditions& stop) {
  return {
      {.name = "stop.generations",
       .field = Field(stop.generations),
       .bounds = bounds::kGenerations,
       .role = Role::kChangeable,
       .help = "Finish after this generation."},
      {.name = "stop.evaluations",
       .field = Field(stop.evaluations),
       .bounds = bounds::kEvaluations,
       .automatic = true,
       .role = Role::kChangeable,
       .help = "Finish after this many: exactly for your own objective, and otherwise with the generation "
               "that reaches it. Auto: only for your own objective, if nothing else would end the run."},
      {.name = "stop.seconds",
       .field = Field::duration(stop.seconds),
       .role = Role::kChangeable,
       .help = "Finish after this long, loading included, counted across resumes."},
      {.name = "stop.target",
       .field = Field(stop.target),
       .bounds = bounds::kAny,
       .role = Role::kChangeable,
       .help = "Finish once the best answer is this good."},
      {.name = "stop.stall",
       .field = Field(stop.stall),
       .bounds = bounds::kPositiveGenerations,
       .automatic = true,
       .role = Role::kChangeable,
       .help = "Finish after this many generations without a new best. Auto: only in runs that nothing else "
               "would end."},
      {.name = "stop.converged",
       .field = Field(stop.converged),
       .automatic = true,
       .role = Role::kChangeable,
       .help = "Whether a search that has converged ends. Auto: yes, unless it can use what is left of "
               "`stop.seconds` to meet `stop.target`, or to follow a small population with a larger one."},
      {.name = "stop.walltime",
       .field = Field::duration(stop.walltime),
       .role = Role::kLocal,
       .help = "This job's allowance. The run saves and exits 75 ahead of it."},
  };
}

}  // namespace

Keys option_keys(CommonOptions& options) {
  return general_keys(options) + ga_keys(options.ga) + island_keys(options.islands) + stop_keys(options.stop);
}

Keys job_keys(JobSettings& settings, const std::vector<std::string>& problems) {
  Choices<std::string> names;
  for (const std::string& name : problems) names.emplace_back(name, name);
  return {
      {.name = "problem",
       .field = Field(settings.problem, names),
       .help = "What to solve. `batch` leaves it to the content of `batch.input`."},
      {.name = "output",
       .field = Field(settings.output),
       .automatic = true,
       .role = Role::kLocal,
       .help = "The run's folder. Auto: a new one under `runs/`."},
      {.name = "encoding",
       .field = Field(settings.encoding),
       .role = Role::kChangeable,
       .help = "Of the data's text, by iconv's names, if it is not UTF-8. Excel's CSV is `windows-1252`, and "
               "its \"Unicode text\" `utf-16`."},
      {.name = "checkpoint.seconds",
       .field = Field::duration(settings.checkpoint_seconds),
       .role = Role::kChangeable,
       .help = "Time between checkpoints."},
  };
}

Key batch_input_key(JobSettings& settings) {
  return data_key("batch.input", settings.batch_input,
                  "Makes the run a batch: texts with an instance a line, NumPy arrays of instances, files of "
                  "one instance each, or folders of those.");
}

}  // namespace Atoll
