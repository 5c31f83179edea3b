// The graph as local search sees it, with or without Held-Karp penalties on the cities.
//
// Penalties change no tour's rank, but they change which partial moves seem to gain. On a lattice, where most
// edges tie, they lead a sequence of exchanges towards the place at which it can be closed.
#pragma once

#include <vector>

#include "tsp/graph/candidates.hpp"

namespace Atoll::tsp {

// A view. Its candidate distances are weights too.
struct SearchGraph : Graph {
  const Cost* penalties = nullptr;  // none is negative
  Cost precision = 1;               // weight for each unit of length

  Cost weight(int one, int other) const {
    const Cost length = metric(one, other);
    if (penalties == nullptr || length >= kForbidden) return length;
    return length * precision + penalties[one] + penalties[other];
  }
  // 0 for a fixed edge.
  Cost removable_weight(int one, int other) const { return is_fixed(one, other) ? 0 : weight(one, other); }
};

class PenalisedGraph {
 public:
  // The graph must have full candidate lists, of which the lightest are kept, and must outlive this object.
  PenalisedGraph(const Graph& graph, std::vector<Cost> penalties, Cost precision);
  PenalisedGraph(const PenalisedGraph&) = delete;
  PenalisedGraph& operator=(const PenalisedGraph&) = delete;

  const SearchGraph& view() const { return graph_; }

 private:
  std::vector<Cost> penalties_;
  Candidates candidates_;
  SearchGraph graph_;
};

}  // namespace Atoll::tsp
