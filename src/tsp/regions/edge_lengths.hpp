// A tour's length, and how it is spread over the edges.
#pragma once

#include <array>

#include "kernels/tsp/eax/graph.hpp"
#include "tsp/regions/cycle.hpp"

namespace Atoll::tsp {

class EdgeLengths {
 public:
  EdgeLengths() = default;
  EdgeLengths(const Graph& whole, const Cycle& cycle, int threads);

  Cost total() const { return total_; }
  // About how many of the longest edges make up half the length of those that are not fixed.
  int long_edges() const;

 private:
  struct Bin {
    int edges = 0;
    Cost length = 0;
  };

  Cost total_ = 0;
  std::array<Bin, 64> bins_{};  // by the number of bits in an edge's length
};

}  // namespace Atoll::tsp
