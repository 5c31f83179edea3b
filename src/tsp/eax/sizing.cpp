#include "tsp/eax/sizing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/common/gpu.hpp"
#include "kernels/tsp/batch/evolution.hpp"
#include "kernels/tsp/eax/replica.hpp"

namespace Atoll::tsp {
namespace {

// The chance of the optimum is set by the population above all. A GPU breeds a thousand individuals in little
// more time than a few hundred, so it always takes that many.
constexpr double kCitiesPerIndividual = 5;
constexpr double kMinForCpu = 512;
constexpr double kFullPopulation = 1024;
constexpr double kMaxWithBudget = 4096;
constexpr int kIndividualsToOccupyGpu = 256;

// A run without a budget is still sized to end in about this time, unless that leaves too few individuals.
constexpr double kDefaultSeconds = 1200;
constexpr double kSmallPopulation = 48;
constexpr int kMinPopulation = 4;

// Nothing has been timed when a single run is sized, and a population that is cut short is of little use.
constexpr double kTimeReserve = 2;

// However few they are, the runs on a GPU wait for one warp to make a tour, and for each generation's slowest
// pair. This is for each city of one run.
constexpr double kGpuLatencySeconds = 20e-6;
// For each city and individual, a worker that shares a population takes this long to follow the others'
// changes.
constexpr double kSharingSeconds = 15e-9;

// A host has other work to hold, and a GPU has not.
constexpr double kShareOfHostMemory = 0.5;
constexpr double kShareOfGpuMemory = 0.8;

constexpr double kCoresPerMultiprocessor = 1.35;

double graph_bytes(int cities) {
  constexpr int kOtherBytesPerCity = 40;  // coordinates, fixed edges and a staged tour
  return static_cast<double>(cities) * (kCandidates * (sizeof(int) + sizeof(Cost)) + kOtherBytesPerCity);
}

double team_bytes(int cities, int subteams) {
  Arena counter;
  static_cast<void>(BreedingWorkspace(counter, cities, subteams));
  return static_cast<double>(counter.global_bytes());
}

int multiprocessors_of(const Placement& placement) {
  int most = 0;
  for (const int index : placement.gpus) most = std::max(most, gpu::survey().devices[index].multiprocessors);
  return most;
}

// Workers that share a card share its memory likewise.
double cores_of(const Placement& placement) {
  if (!placement.on_gpu()) return placement.threads;
  double cores = 0;
  for (const int index : placement.gpus) {
    const gpu::Device& device = gpu::survey().devices[index];
    const double sharers =
        std::round(static_cast<double>(device.memory) / static_cast<double>(placement.gpu_memory));
    cores += kCoresPerMultiprocessor * device.multiprocessors / std::max(sharers, 1.0);
  }
  return cores;
}

}  // namespace

int children_for(int graph_cities) {
  constexpr int kCitiesPerChild = 16;
  constexpr int kFewest = 30;
  return std::max(graph_cities / kCitiesPerChild, kFewest);
}

double pooled_run_bytes(int graph_cities, int population) {
  return graph_bytes(graph_cities) +
         static_cast<double>(
             run_arena_size(
                 {.graph = {.metric = {}, .cities = graph_cities}, .population = population, .limits = {}}, 0)
                 .global) +
         team_bytes(graph_cities, 1);
}

double bytes_available(const Placement& placement) {
  return static_cast<double>(placement.on_gpu() ? placement.gpu_memory : placement.host_memory);
}

bool has_watchdog(const Placement& placement) {
  return std::ranges::any_of(placement.gpus,
                             [](int index) { return gpu::survey().devices[index].has_watchdog; });
}

std::optional<std::string> memory_shortage(double needed, double available, const Placement& placement) {
  constexpr double kMebibyte = 0x1p20;
  if (needed <= available) return std::nullopt;
  return fmt::format("needs {:.0f} MiB of {} memory, and there are {:.0f} MiB", needed / kMebibyte,
                     placement.on_gpu() ? "GPU" : "host", available / kMebibyte);
}

Sizing::Sizing(Communicator& communicator, const Placement& placement, int cities, bool one_way, int islands)
    : placement_(placement),
      cities_(cities),
      one_way_(one_way),
      islands_(islands),
      multiprocessors_(std::ranges::max(communicator.all_gather_values(multiprocessors_of(placement)))),
      cores_(communicator.size() * std::ranges::min(communicator.all_gather_values(cores_of(placement)))) {}

// A larger problem takes more generations and misses the cache more often, and a small population is less
// diverse and so converges sooner.
double Sizing::core_seconds_per_city(int run_cities, int population) const {
  const double doublings = std::log2(std::max(1.0, run_cities / 1000.0));
  const double per_individual =
      (5.5e-6 + 0.85e-6 * doublings) * (2 + std::min(1.0, population / kSmallPopulation)) / 3;
  return population * per_individual * (one_way_ ? kOneWayTimeFactor : 1);
}

double Sizing::seconds_for(int cities, int run_cities, int population) const {
  if (placement_.on_gpu() && run_cities == cities) population = effective_population(population);
  const double core_seconds = core_seconds_per_city(run_cities, population) * cities;
  const bool is_shared = run_cities == cities && placement_.total_workers > 1;
  const double sharing = is_shared ? kSharingSeconds * cities * population : 0;
  if (placement_.on_gpu()) return sharing + kGpuLatencySeconds * run_cities + core_seconds / cores_;
  return sharing + core_seconds / std::min(cores_, population / 2.0);
}

// A GPU breeds its pairs in waves, and the last takes as long as if it were full. Teams that only memory has
// widened are slower.
int Sizing::effective_population(int population) const {
  constexpr double kWidenedSlowdown = 1.4;
  const int pairs = divide_up(population, placement_.total_workers);
  const auto [teams, warps] = GpuTeams::for_pairs(pairs, graph_cities(), multiprocessors_);
  const int wave = teams < pairs ? teams : multiprocessors_ * (kWarpsPerMultiprocessor / warps);
  if (warps == kMaxWarps && pairs < wave) return population;
  const bool is_widened = warps > GpuTeams::for_pairs(pairs, 1, multiprocessors_).warps;
  return static_cast<int>((is_widened ? kWidenedSlowdown : 1) * round_up(pairs, wave) *
                          placement_.total_workers);
}

int Sizing::full_population(bool has_budget) const {
  // More GPUs go partly to speed, and partly to a larger population.
  const double growth = placement_.on_gpu() ? std::sqrt(placement_.total_workers) : 1;
  const double wanted = growth * std::clamp(graph_cities() / kCitiesPerIndividual,
                                            placement_.on_gpu() ? kFullPopulation : kMinForCpu,
                                            has_budget ? kMaxWithBudget : kFullPopulation);
  // A handful of cities has few local optima to tell apart.
  return static_cast<int>(
      std::min(wanted, std::max(kSmallPopulation, 1.0 * graph_cities() * graph_cities())));
}

EaxSize Sizing::automatic(std::optional<double> seconds) const {
  const double wanted = full_population(seconds.has_value());
  double affordable = wanted;
  while (affordable > 0 && kTimeReserve * seconds_for(cities_, cities_, static_cast<int>(affordable)) >
                               seconds.value_or(kDefaultSeconds))
    --affordable;
  // Adopting every improving child takes half the time, and is what a tight budget should give up first.
  const bool short_of_time = seconds && affordable < kSmallPopulation;
  const double fewest = placement_.on_gpu() ? kIndividualsToOccupyGpu / 2.0
                        : short_of_time     ? kMinPopulation
                                            : kSmallPopulation;
  const double within_budget = short_of_time ? std::min(2 * affordable, kSmallPopulation) : affordable;

  auto population = static_cast<int>(std::min(wanted, std::max({within_budget, fewest, cores_ / 4})));
  while (population > kMinPopulation && !fits_in_memory(population)) population -= divide_up(population, 8);
  return {std::max(population, 2 * islands_), short_of_time ? 1 : kUsualAdoption};
}

EaxSize Sizing::for_lattice(std::optional<double> seconds) const {
  const EaxSize usual = automatic(seconds);
  if (!placement_.on_gpu() || seconds || !fits_in_memory(2 * usual.population)) return usual;
  return {2 * usual.population, usual.adoption / 2};
}

double Sizing::bytes_needed(int population) const {
  const int workers = placement_.total_workers;
  const int held = divide_up(islands_, workers);
  const int owned = divide_up(divide_up(population, workers), held) + int{islands_ > 1};  // in each of those
  const int cities = graph_cities();
  const GpuTeams teams = placement_.on_gpu()
                             ? GpuTeams::for_pairs(owned, cities, multiprocessors_)
                             : GpuTeams{std::min(owned, static_cast<int>(cores_) / workers), 1};
  const auto tours = static_cast<double>(population_bytes(cities, divide_up(population, islands_), owned));
  return graph_bytes(cities) + held * (tours + teams.count * team_bytes(cities, teams.warps));
}

bool Sizing::fits_in_memory(int population) const {
  return bytes_needed(population) <=
         (placement_.on_gpu() ? kShareOfGpuMemory : kShareOfHostMemory) * bytes_available(placement_);
}

int Sizing::useful_gpus(int population) { return divide_up(population, kIndividualsToOccupyGpu); }

}  // namespace Atoll::tsp
