// From the settings to an instance and its spec.
#pragma once

#include "app/config/config.hpp"
#include "support/observer.hpp"
#include "tsp/app/keys.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

ReadOptions read_options(const Settings& settings, const Config& config, int threads = 1);

// For the checks that come before the data, which alone can tell which city an end is.
Options with_placeholder_ends(const Settings& settings);

// From tsp.start and tsp.end. Throws OptionError.
void set_route_ends(const Settings& settings, const Instance& instance, TspOptions& options);

// Reads tsp.file, and passes the reader's warnings on.
ParseResult read_instance(const Settings& settings, const Config& config, Observer& observer,
                          int threads = 1);

// Sets the ends in the settings' options, and checks all that they ask of the instance.
TourSpec read_spec(Settings& settings, const Instance& instance);

}  // namespace Atoll::tsp
