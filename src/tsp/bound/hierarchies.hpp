// Sets of nodes whose penalties have to move together.
//
// Steps node by node are too slow for two shapes. A cluster far from other cities must move by much more than
// its own edges are long. And along a line of cities, the penalties must rise steadily from one end.
#pragma once

#include <vector>

#include "tsp/bound/relaxation.hpp"

namespace Atoll::tsp::bound {

struct NodeSet {
  static constexpr int kNoParent = -1;
  int parent = kNoParent;  // the next larger set
  double scale = 0;        // about how far its penalties may have to move
};

// Nested sets, each before its parent. The first are the single nodes. Like a city, a group of cities has one
// set for each side.
using Hierarchy = std::vector<NodeSet>;

// The edges that Kruskal's algorithm takes from the graph, by rising cost. Fixed edges play no part.
Edges spanning_forest(const Relaxation& relaxation, Edges graph);

// The single-linkage clusters of that forest, each with the gap around it as its scale. A node's scale is the
// costliest of the `nearest` edges from it.
Hierarchy clusters(const Relaxation& relaxation, const Edges& forest, const Edges& nearest);

// The subtrees that the forest's edges cut off, each with a part of that edge's cost as its scale.
Hierarchy subtrees(const Relaxation& relaxation, const Edges& forest);

}  // namespace Atoll::tsp::bound
