// The edges with which the ascent starts.
#pragma once

#include <optional>

#include "tsp/bound/abandon.hpp"
#include "tsp/bound/relaxation.hpp"

namespace Atoll::tsp::bound {

// The edges from each free node to the few nearest others. A matrix's costliest edges are left out, since
// they may stand for missing roads. Returns nothing if it was abandoned.
std::optional<Edges> nearest_edges(const Relaxation& relaxation, int threads, const Abandon& abandon);

}  // namespace Atoll::tsp::bound
