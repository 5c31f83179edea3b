// The checks of a tour's options and data. They throw InputError, or OptionError where an option is at fault.
#pragma once

#include "all_options.hpp"
#include "engine/checks.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

inline constexpr Bounds kChildrenBounds{1, 1 << 22};
inline constexpr Bounds kSeedsBounds{1, 10'000};

// These need no data, and include the common checks.
void check_options(const Options& options);
void check_batch_options(const Options& options);

// The door for every instance, from a file, an array or a batch. Checks it, completes a matrix, makes the
// data checks, and checks the options against it. The readers make some of these checks earlier, when they
// can still name the line. The instance must outlive the spec, which may be of a completed copy.
TourSpec checked_spec(const Instance& instance, const Options& options);

// The same spec, for an instance and options that have passed.
TourSpec spec_of(const Instance& instance, const Options& options);

}  // namespace Atoll::tsp
