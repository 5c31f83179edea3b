// Solves some regions of a pass on one worker.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/tasks/worker.hpp"
#include "tsp/regions/partition.hpp"
#include "tsp/regions/pass.hpp"

namespace Atoll::tsp {

// A pass with all that its result depends on, besides the tour.
struct PassSettings : Pass {
  std::uint64_t seed = 0;
  int children = 0;  // these two are for EAX
  double adoption = 0;

  // Lin-Kernighan's, for so many cities.
  std::int64_t kicks(int count) const {
    return divide_up<std::int64_t>(std::int64_t{effort} * count, kCitiesPerEffort);
  }
};

// Its results are the regions' tours, as put_region_tour writes them. The first three arguments must outlive
// it.
Chunk chunk_of_regions(const Graph& whole, const Partition& partition, const PassSettings& pass,
                       std::vector<std::int64_t> regions);

}  // namespace Atoll::tsp
