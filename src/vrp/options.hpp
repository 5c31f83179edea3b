// The options of vehicle routing. docs/keys.md describes them.
#pragma once

#include "engine/checks.hpp"
#include "vrp/instance.hpp"

namespace Atoll::vrp {

enum class Objective { kCost, kVehicles };

struct Options : CommonOptions {
  std::optional<LegRounding> rounding;
  Objective objective = Objective::kCost;
  std::optional<Routes> initial;

  // The schedule.
  std::optional<int> members;
  std::optional<int> trials;
  std::optional<int> iterations;
  std::optional<double> temperature;
  std::optional<int> cooling;  // if it stays empty, the clock cools
};

inline constexpr Bounds kMembersBounds{1, 1 << 14};
inline constexpr Bounds kTrialsBounds{1, 1 << 20};
inline constexpr Bounds kIterationsBounds{1, 20'000};  // so that a stop never waits long
inline constexpr Bounds kTemperatureBounds{0, 100};
inline constexpr Bounds kCoolingBounds{1, 1e9};

}  // namespace Atoll::vrp
