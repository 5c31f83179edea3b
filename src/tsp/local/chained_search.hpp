// Chained Lin-Kernighan: a descent to a local optimum, and then kicks, each followed by a descent round it.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/common/random.hpp"
#include "tsp/local/double_bridge.hpp"
#include "tsp/local/lin_kernighan.hpp"

namespace Atoll::tsp {

class ChainedSearch {
 public:
  // The graph must outlive the search. The order must have the graph's fixed edges, and keeps them.
  ChainedSearch(const SearchGraph& graph, std::vector<int> order);
  ChainedSearch(const ChainedSearch&) = delete;
  ChainedSearch& operator=(const ChainedSearch&) = delete;

  const std::vector<int>& order() const { return tour_.order(); }

  // Descends from every city.
  void descend_from_all();
  // Descends from the cities with an edge that is longer than those to their candidates.
  void descend_from_long_edges();

  // Makes a random double-bridge move and descends. Undoes both if the tour is then longer. A tour of equal
  // length stays, which lets the search cross the plateaus of lattices.
  void kick(Random& random);

 private:
  void enqueue(int city);
  // Until the queue is empty. Returns the gain.
  Cost descend(Cost weight_limit = kForbidden);
  // Returns what it adds to the length.
  Cost apply(const DoubleBridge& bridge);

  SearchGraph graph_;
  ReversibleTour tour_;
  ReversibleTour before_kick_;
  LinKernighan search_;
  std::vector<int> queue_;
  std::vector<std::uint8_t> queued_;  // the inverse of the don't-look bits
  std::vector<int> changed_;          // since the kick
};

}  // namespace Atoll::tsp
