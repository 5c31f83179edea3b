// Lower bounds on tours, for a client that has a Session of its own.
#pragma once

#include <optional>

#include "api/session.hpp"
#include "tsp/route.hpp"

namespace Atoll {

// For a Session that computes only a bound, and so should start no GPU.
Options options_for_bound(Options options);

// Collective. A length that no tour of the route falls below. It may take `share` of the time that `stop`
// allows.
double lower_bound(const tsp::Route& route, const StopConditions& stop, double share, Session& session);

// The most by which a tour can exceed the optimum, as in TspResult::gap.
std::optional<double> optimality_gap(const tsp::Route& route, double length, double bound);

}  // namespace Atoll
