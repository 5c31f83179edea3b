// The minimum spanning tree over all edges of a matrix, by Prim's algorithm.
#pragma once

#include "tsp/bound/abandon.hpp"
#include "tsp/bound/relaxation.hpp"

namespace Atoll::tsp::bound {

// Returns the tree's free edges, or only some of them if it was abandoned.
Edges matrix_tree(const Relaxation& relaxation, const Penalties& penalties, const Abandon& abandon);

}  // namespace Atoll::tsp::bound
