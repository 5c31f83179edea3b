// The engine's choices that users make. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <optional>

namespace Atoll {

enum class Selection { kTournament, kRoulette };

// The first two are for tours and permutations, and the others for real vectors. kCma replaces breeding with
// CMA-ES.
enum class Crossover { kEax, kOrder, kBlend, kUniform, kCma };

// Which islands send migrants to which.
enum class Topology { kRing, kFull, kRandom };

// The first of these to be met ends a run.
struct StopConditions {
  std::optional<std::int64_t> generations;
  std::optional<double> seconds;
  std::optional<double> target;        // a tour length or a fitness
  std::optional<std::int64_t> stall;   // generations without a new best
  std::optional<double> walltime;      // a hard allowance, ahead of which the run stops
  std::optional<bool> converged = {};  // false goes on searching until another of these is met
};

// Ordered by precedence: of several reasons, the last is reported.
enum class StopReason { kNone, kWalltime, kCancelled, kSeconds, kStall, kConverged, kGenerations, kTarget };

}  // namespace Atoll
