// The options that all problems share, and their defaults. Each has the name and the meaning of a config key:
// options.ga.population is ga.population, and docs/reference/keys.md describes them all. An empty
// std::optional leaves the value to the run, or for a stop condition, leaves it out. This header is
// installed, and so C++17.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/device_kind.hpp"
#include "support/data_checks.hpp"
#include "support/errors.hpp"

namespace Atoll {

enum class Selection { kTournament, kRoulette };

// The first two are for permutations, and the others for real vectors. kCma replaces breeding with CMA-ES.
enum class Crossover { kEax, kOrder, kBlend, kUniform, kCma };

// Which islands send migrants to which.
enum class Topology { kRing, kFull, kRandom };

// The first of these to be met ends a run.
struct StopConditions {
  std::optional<std::int64_t> generations;
  std::optional<double> seconds;
  std::optional<double> target;        // of the best answer
  std::optional<std::int64_t> stall;   // generations without a new best
  std::optional<double> walltime;      // a hard allowance, ahead of which the run stops
  std::optional<bool> converged = {};  // false goes on searching until another of these is met
  std::optional<std::int64_t> evaluations = {};
};

// Ordered by precedence: of several reasons, the last is reported.
enum class StopReason {
  kNone,
  kWalltime,
  kCancelled,
  kSeconds,
  kStall,
  kConverged,
  kGenerations,
  kEvaluations,
  kTarget
};

struct GaOptions {
  std::optional<int> population;
  std::optional<Crossover> crossover;
  Selection selection = Selection::kTournament;
  std::optional<int> tournament;
  int elites = 2;
  std::optional<double> crossover_rate;
  std::optional<double> mutation_rate;
};

struct IslandOptions {
  std::optional<int> count;
  Topology topology = Topology::kRing;
  std::int64_t interval = 50;
  int migrants = 2;
};

struct CommonOptions {
  std::int64_t seed = 1;
  std::optional<DeviceKind> device;
  std::vector<int> gpus;
  std::optional<int> gpus_per_node;
  std::optional<int> threads;
  GaOptions ga;
  IslandOptions islands;
  StopConditions stop;
  std::vector<std::string> accept;
  std::optional<bool> checks;
  // These two are no keys.
  Door door = Door::kLibrary;  // set by the command line and by Python
  bool lends_gpus = false;     // set by a problem whose GPUs are for other programs

  DataChecks data_checks() const { return {accept, checks.value_or(true), door}; }
};

// Gives an automatic option its value. One that is set keeps its own. Returns the value in force.
template <class T>
T resolve(std::optional<T>& option, const typename std::optional<T>::value_type& automatic) {
  if (!option) option = automatic;
  return *option;
}

}  // namespace Atoll
