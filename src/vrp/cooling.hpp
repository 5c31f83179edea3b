// The course of a search's temperature, which is in mean legs.
#pragma once

#include "engine/options.hpp"
#include "engine/search.hpp"
#include "vrp/options.hpp"

namespace Atoll::vrp {

inline constexpr double kFinalTemperature = 0.07;

// The same on any machine, as std::pow is not. The exponent is from 0 to 1.
double power(double base, double exponent);

// Once this share of the annealing is done.
double cooled(double first, double annealed);

// Collective. How far a generation is through the search, from 0 to 1. One that goes on after its cooling
// starts again.
double progress_of(std::int64_t generation, double seconds, const VrpOptions& options,
                   const StopConditions& stop, Communicator& communicator);

}  // namespace Atoll::vrp
