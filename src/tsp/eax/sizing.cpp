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
// A GPU also waits for its slowest pair, for about as long as it takes to breed this many.
constexpr int kWaitInIndividuals = 768;

// A run without a budget is still sized to end in about this time, unless that leaves too few individuals.
constexpr double kDefaultSeconds = 1200;
constexpr double kSmallPopulation = 48;
constexpr int kMinPopulation = 4;

// More children save generations. A generation on a GPU lasts as long as its few most expensive children, so
// there they add little to it.
constexpr int kCitiesPerChildOnCpu = 64;
constexpr int kCitiesPerChildOnGpu = 32;
constexpr int kMinChildren = 24;
constexpr double kAdoption = 0.3;

// What one individual costs on one core from start to convergence, with half as much again in reserve.
// Merging subtours accounts for the quadratic term.
double core_seconds_per_individual(double cities) { return cities * (20e-6 + 0.4e-9 * cities); }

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

Sizing::Sizing(Communicator& communicator, const Placement& placement, int cities, int islands)
    : placement_(placement), cities_(cities), islands_(islands) {
  cores_ = communicator.size() * std::ranges::min(communicator.all_gather_values(cores_of(placement)));
}

double Sizing::individuals_within(double seconds) const {
  const double individuals = seconds * cores_ / core_seconds_per_individual(cities_);
  return individuals - (placement_.on_gpu() ? kWaitInIndividuals * placement_.total_workers : 0);
}

int Sizing::full_population(bool has_budget) const {
  // More GPUs go partly to speed, and partly to a larger population.
  const double growth = placement_.on_gpu() ? std::sqrt(placement_.total_workers) : 1;
  const double wanted =
      growth * std::clamp(cities_ / kCitiesPerIndividual, placement_.on_gpu() ? kFullPopulation : kMinForCpu,
                          has_budget ? kMaxWithBudget : kFullPopulation);
  // A handful of cities has few local optima to tell apart.
  return static_cast<int>(std::min(wanted, std::max(kSmallPopulation, 1.0 * cities_ * cities_)));
}

EaxSize Sizing::automatic(std::optional<double> seconds) const {
  const double wanted = full_population(seconds.has_value());
  const double affordable = individuals_within(seconds.value_or(kDefaultSeconds));
  // Adopting every improving child takes half the time, and is what a tight budget should give up first.
  const bool short_of_time = seconds && affordable < kSmallPopulation;
  const double fewest = placement_.on_gpu() ? kIndividualsToOccupyGpu / 2.0
                        : short_of_time     ? kMinPopulation
                                            : kSmallPopulation;
  const double within_budget = short_of_time ? std::min(2 * affordable, kSmallPopulation) : affordable;

  auto population = static_cast<int>(std::min(wanted, std::max({within_budget, fewest, cores_ / 4})));
  while (population > kMinPopulation && bytes_needed(population) > bytes_available() / 2)
    population -= divide_up(population, 8);
  return {std::max(population, 2 * islands_),
          children_for(placement_.on_gpu() ? kCitiesPerChildOnGpu : kCitiesPerChildOnCpu),
          short_of_time ? 1 : kAdoption};
}

int Sizing::children_on_any_device() const { return children_for(kCitiesPerChildOnCpu); }

int Sizing::children_for(int cities_per_child) const {
  return std::clamp(cities_ / cities_per_child, kMinChildren, kMaxChildren);
}

double Sizing::bytes_needed(int population) const {
  const int workers = placement_.total_workers;
  const double held = divide_up(islands_, workers);
  const double owned = divide_up(population, workers) + held;
  const double teams =
      std::min(owned, held * cores_ / workers * (placement_.on_gpu() ? kTeamsPerMultiprocessor : 1));
  return cities_ *
         (held * (kBytesPerReplica + divide_up(population, islands_) * double{kBytesPerIndividual}) +
          owned * kBytesPerOwnedIndividual + teams * kBytesPerTeam);
}

double Sizing::bytes_available() const {
  return static_cast<double>(placement_.on_gpu() ? placement_.gpu_memory : placement_.host_memory);
}

std::optional<std::string> Sizing::shortage_for(double bytes) const {
  constexpr double kMebibyte = 0x1p20;
  if (bytes <= bytes_available()) return std::nullopt;
  return fmt::format("needs {:.0f} MiB of {} memory, and there are {:.0f} MiB", bytes / kMebibyte,
                     placement_.on_gpu() ? "GPU" : "host", bytes_available() / kMebibyte);
}

int Sizing::useful_gpus(int population) { return divide_up(population, kIndividualsToOccupyGpu); }

}  // namespace Atoll::tsp
