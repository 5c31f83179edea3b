// Puts the regions' new tours together.
//
// Between the partition's paths lie gaps, which no region has changed. Each new path of a region leads from
// one gap to another. Where that leaves subtours, the regions' exchanges join them, cheapest first. A region
// pays for its exchanges from its own gain, and is left unchanged if that fails, so the tour never gets
// longer.
#pragma once

#include <vector>

#include "tsp/regions/partition.hpp"
#include "tsp/regions/region_tour.hpp"

namespace Atoll::tsp {

// There must be a tour for each region, in order.
Cycle join_regions(const Partition& partition, const std::vector<RegionTour>& tours, int threads);

// Whether a tour from a checkpoint is one that its region can have.
bool fits_partition(const RegionTour& tour, const Partition& partition);

}  // namespace Atoll::tsp
