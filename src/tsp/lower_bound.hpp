// Lower bounds on tours, for a client that has a Session of its own.
#pragma once

#include <optional>

#include "engine/session.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// For a Session that computes only a bound, and so should start no GPU.
CommonOptions options_for_bound(CommonOptions options);

// Collective. A length that no tour of the spec falls below. It may take `share` of the time that `stop`
// allows.
double lower_bound(const TourSpec& spec, const StopConditions& stop, double share, Session& session);

// The most by which a tour can exceed the optimum, as in TspResult::gap.
std::optional<double> optimality_gap(const TourSpec& spec, double length, double bound);

}  // namespace Atoll::tsp
