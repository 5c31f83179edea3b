// The checks of routing's options and data, wherever those come from.
#pragma once

#include "all_options.hpp"
#include "engine/checks.hpp"
#include "vrp/instance.hpp"

namespace Atoll::vrp {

// Of a coordinate, a distance, a load or a time, so that sums keep their units' digit.
inline constexpr double kLargestNumber = 1e14;
inline constexpr Bounds kSpeedBounds{1e-9, 1e9};

// These throw OptionError.
void check_options(const Options& options);
void check_batch_options(const Options& options);

// Throws InputError if a leg between the points could be as long as a missing road.
void check_extent(const geo::Places& places);

// Returns the instance with its matrix completed. Throws InputError.
Instance checked_instance(Instance instance, const VrpOptions& options, const DataChecks& checks);

}  // namespace Atoll::vrp
