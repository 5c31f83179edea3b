// From the settings to an instance and its spec.
#pragma once

#include "app/config/config.hpp"
#include "cluster/placement.hpp"
#include "tsp/app/keys.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

ReadOptions read_options(const Settings& settings, const std::string& encoding);

// For the checks that come before the data, which alone can tell which city an end is.
Options with_placeholder_ends(const Settings& settings);

// From tsp.start and tsp.end. Throws OptionError.
void set_route_ends(const Settings& settings, const Instance& instance, TspOptions& options);

// Reads tsp.file, with the threads and the memory of a rank if there is one.
ParseResult read_instance(const Settings& settings, const Config& config,
                          const Placement* placement = nullptr);

// Sets the ends in the settings' options, and checks all that they ask of the instance.
TourSpec read_spec(Settings& settings, const Instance& instance);

}  // namespace Atoll::tsp
