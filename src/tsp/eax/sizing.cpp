#include "tsp/eax/sizing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/common/gpu.hpp"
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
constexpr double kGpuLatencySeconds = 60e-6;

// A multiprocessor breeds at least as fast as a core. Workers that share a card share its memory likewise.
double cores_of(const Placement& placement) {
  if (!placement.on_gpu()) return placement.threads;
  double cores = 0;
  for (const int index : placement.gpus) {
    const gpu::Device& device = gpu::survey().devices[index];
    const double sharers =
        std::round(static_cast<double>(device.memory) / static_cast<double>(placement.gpu_memory));
    cores += device.multiprocessors / std::max(sharers, 1.0);
  }
  return cores;
}

}  // namespace

int children_for(int graph_cities, Children use) {
  const int cities_per_child = use == Children::kOnAnyDevice ? 64 : 32;
  const int fewest = use == Children::kInPass ? 100 : 24;
  return std::clamp(graph_cities / cities_per_child, fewest, kMaxChildren);
}

double eax_bytes(int graph_cities, int populations, int population, double owned, double teams) {
  return graph_cities * (populations * (kBytesPerReplica + population * double{kBytesPerIndividual}) +
                         owned * kBytesPerOwnedIndividual + teams * kBytesPerTeam);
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
      cores_(communicator.size() * std::ranges::min(communicator.all_gather_values(cores_of(placement)))) {}

// Merging subtours costs more in a larger problem, and a small population is less diverse and so converges
// sooner.
double Sizing::core_seconds_per_city(int run_cities, int population) const {
  const double per_individual =
      (5.5e-6 + 0.35e-9 * run_cities) * (2 + std::min(1.0, population / kSmallPopulation)) / 3;
  return population * per_individual * (one_way_ ? kOneWayTimeFactor : 1);
}

double Sizing::seconds_for(int cities, int run_cities, int population) const {
  const double core_seconds = core_seconds_per_city(run_cities, population) * cities;
  if (placement_.on_gpu()) return kGpuLatencySeconds * run_cities + core_seconds / cores_;
  return core_seconds / std::min(cores_, population / 2.0);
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
  while (population > kMinPopulation && bytes_needed(population) > bytes_available(placement_) / 2)
    population -= divide_up(population, 8);
  return {std::max(population, 2 * islands_),
          children_for(graph_cities(), placement_.on_gpu() ? Children::kOnGpu : Children::kOnAnyDevice),
          short_of_time ? 1 : kUsualAdoption};
}

double Sizing::bytes_needed(int population) const {
  const int workers = placement_.total_workers;
  const int held = divide_up(islands_, workers);
  const double owned = divide_up(population, workers) + held;
  const double teams =
      std::min(owned, held * cores_ / workers * (placement_.on_gpu() ? kTeamsPerMultiprocessor : 1));
  return eax_bytes(graph_cities(), held, divide_up(population, islands_), owned, teams);
}

int Sizing::useful_gpus(int population) { return divide_up(population, kIndividualsToOccupyGpu); }

}  // namespace Atoll::tsp
