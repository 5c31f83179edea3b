// Divides a tour's edges among regions, which can then be solved independently. An edge in no region is
// frozen.
#pragma once

#include <functional>
#include <vector>

#include "kernels/common/random.hpp"
#include "kernels/tsp/eax/graph.hpp"
#include "tsp/regions/cycle.hpp"

namespace Atoll::tsp {

class Partition {
 public:
  static constexpr int kFrozen = -1;

  // A longest run of one region's edges, from one position of the cycle to a later one. Its last city may be
  // the first of the next path, which is another region's.
  struct Path {
    int first;
    int last;
    int region;
    int cities() const { return last - first + 1; }
  };

  // `region_of` is called from several threads for each edge, with the cities in the cycle's order. The edge
  // from the last city to the first is frozen.
  Partition(const Metric& metric, Cycle cycle, int regions,
            const std::function<int(int from, int to)>& region_of, int threads);

  const Cycle& cycle() const { return cycle_; }
  int regions() const { return static_cast<int>(paths_of_.size()); }
  // Both are in the cycle's order. The second gives indices into the first.
  const std::vector<Path>& paths() const { return paths_; }
  const std::vector<int>& paths_of(int region) const { return paths_of_[region]; }

  // A region numbers its cities along its paths. This is the number of each path's first city, and then the
  // count of all.
  std::vector<int> path_offsets(int region) const;
  // The city for each of those numbers.
  std::vector<int> cities_of(int region) const;

 private:
  Cycle cycle_;
  std::vector<Path> paths_;
  std::vector<std::vector<int>> paths_of_;
};

// Gives each edge to the cell of its first city, in random cells of about `cities` cities. Fixed edges are
// frozen, and all but the longest of every `coarseness`. The graph must have points, and needs no candidates.
Partition partition_by_cells(const Graph& whole, const Cycle& cycle, int cities, int coarseness,
                             Random random, int threads);

}  // namespace Atoll::tsp
