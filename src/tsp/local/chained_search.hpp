// Chained Lin-Kernighan: a descent to a local optimum, and then kicks, each followed by a descent round it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/common/random.hpp"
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
  // From one of a kick's edges to the next.
  struct Walk {
    int steps;
    int compared_steps;  // the last ones, among whose cities' edges the longest is chosen
  };

  void enqueue(int city);
  // Until the queue is empty. Returns the gain.
  Cost descend();
  // Returns the position before the edge.
  int draw_long_edge(Random& random) const;
  bool is_dummy(int city) const;
  // Moves `city` on by a random walk, and returns the position before a long edge near its end. That is one
  // of those `taken` only if there was no other that may be removed.
  int walk_to_edge(int& city, Walk walk, std::span<const int> taken, Random& random) const;
  // Returns what it adds to the length, or nothing if it drew no four edges that may be removed.
  std::optional<Cost> double_bridge(Random& random);

  SearchGraph graph_;
  ReversibleTour tour_;
  ReversibleTour before_kick_;
  LinKernighan search_;
  std::vector<int> queue_;
  std::vector<std::uint8_t> queued_;  // the inverse of the don't-look bits
  std::vector<int> changed_;          // since the kick
};

}  // namespace Atoll::tsp
