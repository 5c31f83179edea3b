#include "tsp/eax/sizing.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/common/gpu.hpp"
#include "kernels/tsp/eax/replica.hpp"

namespace Atoll::tsp {
namespace {

// The chance of the optimum is set by the population above all. A GPU breeds a thousand members in little
// more time than a few hundred, so it always takes that many.
constexpr double kCitiesPerMember = 5;
constexpr double kMinForCpu = 512;
constexpr double kFullPopulation = 1024;
constexpr double kMaxWithBudget = 4096;
constexpr int kMembersToOccupyGpu = 256;
// A GPU also waits for its slowest pair, for about as long as it takes to breed this many.
constexpr int kMembersOfWaiting = 768;

// A run without a budget is still sized to end in about this time, unless that leaves too few members.
constexpr double kUnstatedSeconds = 1200;
constexpr double kFewMembers = 48;

// More children save generations. A generation on a GPU lasts as long as its few most expensive children, so
// there they add little to it.
constexpr int kCitiesPerChildOnCpu = 64;
constexpr int kCitiesPerChildOnGpu = 32;
constexpr int kMinChildren = 24;
constexpr double kAdoption = 0.3;

// What one member costs on one core from start to convergence, with half as much again in reserve. Merging
// subtours accounts for the quadratic term.
double core_seconds_per_member(double cities) { return cities * (20e-6 + 0.4e-9 * cities); }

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

double Sizing::members_within(double seconds) const {
  const double members = seconds * cores_ / core_seconds_per_member(cities_);
  return members - (placement_.on_gpu() ? kMembersOfWaiting * placement_.total_workers : 0);
}

EaxSize Sizing::automatic(std::optional<double> seconds) const {
  // More GPUs buy some speed and some certainty.
  const double growth = placement_.on_gpu() ? std::sqrt(placement_.total_workers) : 1;
  const double wanted =
      growth * std::clamp(cities_ / kCitiesPerMember, placement_.on_gpu() ? kFullPopulation : kMinForCpu,
                          seconds ? kMaxWithBudget : kFullPopulation);
  const double affordable = members_within(seconds.value_or(kUnstatedSeconds));
  // Adopting every improving child takes half the time, and is what a tight budget should give up first.
  const bool hurried = seconds && affordable < kFewMembers;
  const double fewest = placement_.on_gpu() ? kMembersToOccupyGpu / 2.0 : hurried ? 4 : kFewMembers;
  const double timely = hurried ? std::min(2 * affordable, kFewMembers) : affordable;

  auto population = static_cast<int>(std::min(wanted, std::max({timely, fewest, cores_ / 4})));
  while (population > 4 && bytes_needed(population) > bytes_at_hand() / 2)
    population -= divide_up(population, 8);
  const int children = cities_ / (placement_.on_gpu() ? kCitiesPerChildOnGpu : kCitiesPerChildOnCpu);
  return {std::max(population, 2 * islands_), std::clamp(children, kMinChildren, kMaxChildren),
          hurried ? 1 : kAdoption};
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

double Sizing::bytes_at_hand() const {
  return static_cast<double>(placement_.on_gpu() ? placement_.gpu_memory : placement_.host_memory);
}

int Sizing::useful_gpus(int population) { return divide_up(population, kMembersToOccupyGpu); }

}  // namespace Atoll::tsp
