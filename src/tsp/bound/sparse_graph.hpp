// The few edges on which the ascent takes its steps, and their minimum spanning tree. That tree gives a
// direction but no bound, since an edge that is left out may be lighter.
#pragma once

#include <vector>

#include "tsp/bound/relaxation.hpp"

namespace Atoll::tsp::bound {

class SparseGraph {
 public:
  // The relaxation must outlive the graph.
  explicit SparseGraph(const Relaxation& relaxation);

  // Adds those edges that are new, and that close no cycle of fixed edges.
  void add(const Edges& edges);
  const Edges& edges() const { return edges_; }

  // The tree's free edges, by Boruvka's algorithm. The graph must hold a spanning tree. Weights that differ
  // only in their last bits may be taken as equal.
  const Edges& minimum_tree(const Penalties& penalties);

 private:
  // An edge between two components.
  struct Link {
    Cost key;  // the weight in the high bits, and the link's own index in the low ones
    int from;
    int to;
    int edge;
  };

  int merge_components(int components, Cost index_mask);

  const Relaxation& relaxation_;
  Edges edges_;             // in the order of their ends
  std::vector<int> paths_;  // by node, the number of its path of fixed edges

  // Buffers that are kept between calls.
  std::vector<Link> links_;
  std::vector<Cost> lightest_;
  std::vector<int> parents_;
  std::vector<int> labels_;
  Edges tree_;
};

}  // namespace Atoll::tsp::bound
