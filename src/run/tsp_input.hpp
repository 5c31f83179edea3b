// From the tsp keys to an instance and its route.
#pragma once

#include "config/config.hpp"
#include "support/observer.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/route.hpp"

namespace Atoll {

// Passes the reader's warnings on.
tsp::ParseResult read_instance(const Config& config, Observer& observer);

// Sets the route's ends in the options from tsp.start and tsp.end, and returns the route.
tsp::Route read_route(const Config& config, const tsp::Instance& instance, Options& options);

}  // namespace Atoll
