// The minimum spanning tree over all edges. Both return its free edges, or only some if it was abandoned.
#pragma once

#include "tsp/bound/abandon.hpp"
#include "tsp/bound/relaxation.hpp"

namespace Atoll::tsp::bound {

// Between points. `guess` may be any edges: the closer they are to the tree, the less is searched. The result
// does not depend on the threads.
Edges spatial_tree(const Relaxation& relaxation, const Penalties& penalties, const Edges& guess, int threads,
                   const Abandon& abandon);

// Of a matrix.
Edges matrix_tree(const Relaxation& relaxation, const Penalties& penalties, const Abandon& abandon);

}  // namespace Atoll::tsp::bound
