// Sizes the search from the instance, the budget and the hardware.
#pragma once

#include "engine/checks.hpp"
#include "vrp/solution.hpp"

namespace Atoll::vrp {

inline constexpr Bounds kMembersBounds{1, 1 << 14};
inline constexpr Bounds kTrialsBounds{1, 1 << 20};
inline constexpr Bounds kWidthBounds{1, kMaxWidth};
inline constexpr Bounds kRoundsBounds{1, 20'000};  // so that a stop never waits long
inline constexpr Bounds kTemperatureBounds{0, 100};
inline constexpr Bounds kBreedingBounds{0, 0.99};
inline constexpr Bounds kCoolingBounds{1, 1e9};

// All ranks' together.
struct Hardware {
  bool is_gpu;
  int concurrent_moves;  // its warps or threads
};

// Resolves the schedule's options, but for `cooling` where the clock is to cool.
void resolve_schedule(const Prepared& prepared, const Solution& first, const Hardware& hardware,
                      const StopConditions& stop, VrpOptions& options);

// The same for an instance of a batch, whose schedule does not depend on the hardware or the time.
void resolve_batch_schedule(const Prepared& prepared, const Solution& first, const StopConditions& stop,
                            VrpOptions& options);

}  // namespace Atoll::vrp
