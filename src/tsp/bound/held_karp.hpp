// The Held-Karp lower bound, by subgradient ascent on the penalties of relaxation.hpp.
//
// The steps use a sparse graph. Now and then the ascent prices all edges: it finds the 1-tree that is
// lightest among them, and adds its edges to the graph. Only those 1-trees count as bounds.
#pragma once

#include <optional>

#include "support/observer.hpp"
#include "tsp/route.hpp"

namespace Atoll::tsp {

// A length in the instance's units that no tour of the route falls below. The route must have three cities,
// counting a dummy city.
//
// If `seconds` are too few for all the steps, or the observer cancels them, the bound is weaker but valid.
// Otherwise it depends on the route alone.
double held_karp_bound(const Route& route, int threads, std::optional<double> seconds, Observer& observer);

}  // namespace Atoll::tsp
