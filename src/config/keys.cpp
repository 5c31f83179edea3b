#include "config/keys.hpp"

#include <algorithm>

namespace Atoll {
namespace {

std::vector<Key> common_keys(Settings& settings) {
  const Choices<ProblemKind> problems{{"tsp", ProblemKind::kTsp},
                                      {"batch", ProblemKind::kBatch},
                                      {"rank", ProblemKind::kRank},
                                      {"fuse", ProblemKind::kFuse},
                                      {"custom", ProblemKind::kCustom}};
  const Choices<DeviceKind> devices{{"gpu", DeviceKind::kGpu}, {"cpu", DeviceKind::kCpu}};
  Options& options = settings.options;
  return {
      {.name = "problem",
       .field = Field(settings.problem, problems),
       .help = "What to solve. `custom` belongs to programs built on the library."},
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
               "have none. "
               "Auto: all that the node shows."},
      {.name = "threads",
       .field = Field(options.threads),
       .bounds = bounds::kThreads,
       .automatic = true,
       .role = Role::kLocal,
       .help = "Threads per rank. Auto: the rank's share of the cores."},
      {.name = "output",
       .field = Field(settings.output),
       .automatic = true,
       .role = Role::kLocal,
       .help = "The run's folder. Auto: a new one under `runs/`."},
  };
}

std::vector<Key> ga_keys(GaOptions& ga) {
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
       .help = "Tours: `eax` (auto) or `order`. Weights: `blend` (auto) or `uniform`. Formulas and fusion: "
               "`cma`, for CMA-ES, which the library's reals take too."},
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
       .help = "The chance that a tour is inverted, or that a weight is moved."},
  };
}

std::vector<Key> island_keys(IslandOptions& islands) {
  const Choices<Topology> topologies{
      {"ring", Topology::kRing}, {"full", Topology::kFull}, {"random", Topology::kRandom}};
  return {
      {.name = "islands.count",
       .field = Field(islands.count),
       .bounds = bounds::kIslands,
       .automatic = true,
       .help = "Auto: one per GPU worker, or per rank without GPUs. For EAX, one that spans them all. For "
               "formulas and fusion, four per GPU worker unless `ga.population` is set."},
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

std::vector<Key> stop_keys(Settings& settings) {
  StopConditions& stop = settings.options.stop;
  return {
      {.name = "stop.generations",
       .field = Field(stop.generations),
       .bounds = bounds::kGenerations,
       .role = Role::kChangeable,
       .help = "Finish after this generation."},
      {.name = "stop.seconds",
       .field = Field::duration(stop.seconds),
       .role = Role::kChangeable,
       .help = "Finish after this long, loading included, counted across resumes."},
      {.name = "stop.target",
       .field = Field(stop.target),
       .bounds = bounds::kAny,
       .role = Role::kChangeable,
       .help = "Finish at this tour length or fitness."},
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
       .help = "Whether a search that has converged ends. Auto: yes, unless a tour has `stop.seconds` left "
               "to meet `stop.target`, or to follow a small population with a larger one."},
      {.name = "stop.walltime",
       .field = Field::duration(stop.walltime),
       .role = Role::kLocal,
       .help = "This job's allowance. The run saves and exits 75 ahead of it."},
      {.name = "checkpoint.seconds",
       .field = Field::duration(settings.checkpoint_seconds),
       .role = Role::kChangeable,
       .help = "Time between checkpoints."},
  };
}

std::vector<Key> custom_keys(Settings& settings) {
  return {{.name = "custom.file",
           .field = Field(settings.custom_file),
           .role = Role::kData,
           .help = "The data of a program built on the library."}};
}

}  // namespace

std::vector<Key> keys_of(Settings& settings) {
  std::vector<Key> keys;
  for (const std::vector<Key>& group :
       {common_keys(settings), ga_keys(settings.options.ga), island_keys(settings.options.islands),
        stop_keys(settings), custom_keys(settings), tsp_keys(settings), batch_keys(settings),
        rank_keys(settings), fusion_keys(settings)}) {
    keys.insert(keys.end(), group.begin(), group.end());
  }
  return keys;
}

const std::vector<Key>& all_keys() {
  static Settings defaults;
  static const std::vector<Key> keys = keys_of(defaults);
  return keys;
}

const Key* find_key(std::string_view name) {
  const auto found = std::ranges::find(all_keys(), name, &Key::name);
  return found == all_keys().end() ? nullptr : &*found;
}

bool applies(const Key& key, std::string_view problem) {
  const std::string section = key.name.substr(0, key.name.find('.'));
  const bool of_one_problem = std::ranges::count(find_key("problem")->field.choices(), section) > 0;
  return !of_one_problem || section == problem || problem == key.shared_with ||
         (section == "tsp" && problem == "batch");
}

}  // namespace Atoll
