// The problem that the tsp keys describe.
#pragma once

#include "app/config.hpp"
#include "app/console.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/route.hpp"

namespace Atoll {

// Passes the reader's warnings on.
tsp::ParseResult read_instance(const Config& config, Console& console);

tsp::Route route_of(const Config& config, const tsp::Instance& instance);

// Refuses an end for a closed one.
bool is_route_open(const Config& config);

}  // namespace Atoll
