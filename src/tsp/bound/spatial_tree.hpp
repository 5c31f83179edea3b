// The minimum spanning tree over all edges between points, by Boruvka's algorithm over a k-d tree. A subtree
// is passed over if it lies in the searching component, or if its distance and its least penalty rule it out.
#pragma once

#include "tsp/bound/abandon.hpp"
#include "tsp/bound/relaxation.hpp"

namespace Atoll::tsp::bound {

// Returns the tree's free edges, or only some of them if it was abandoned. `guess` may be any edges: the
// closer they are to the tree, the less is searched. The result does not depend on the threads.
Edges spatial_tree(const Relaxation& relaxation, const Penalties& penalties, const Edges& guess, int threads,
                   const Abandon& abandon);

}  // namespace Atoll::tsp::bound
