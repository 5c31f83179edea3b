// Fills in what a distance matrix leaves out. A triangle that is all NaN, or all 0, stands for its mirror
// image. Any other NaN means that there is no road.
#pragma once

#include "geo/places.hpp"
#include "support/data_checks.hpp"

namespace Atoll::geo {

// Whether zeros are free legs, wherever they lie.
enum class Zeros { kMayPad, kAreCosts };

Zeros zeros_of(const Places& places, const DataChecks& checks);

bool needs_completion(const Places& places, Zeros zeros);
void complete(Places& places, Zeros zeros);

}  // namespace Atoll::geo
