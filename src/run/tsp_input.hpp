// From the tsp keys to an instance and its route.
#pragma once

#include "config/config.hpp"
#include "support/observer.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/route.hpp"

namespace Atoll {

tsp::ReadOptions read_options(const TspInput& input);

// For the checks that come before the data, which alone can tell which city an end is.
Options with_placeholder_ends(const Config& config, Options options);

// From tsp.start and tsp.end. Throws OptionError.
void set_route_ends(const Config& config, const tsp::Instance& instance, TspOptions& options);

// Passes the reader's warnings on.
tsp::ParseResult read_instance(const Config& config, Observer& observer, int threads = 1);

// Sets the route's ends in the options from tsp.start and tsp.end, and returns the route.
tsp::Route read_route(const Config& config, const tsp::Instance& instance, Options& options);

}  // namespace Atoll
