// The order from which the first tour is made. It visits cell after cell, along a short tour of the cells,
// and enters each near the one before. So when every cell has been solved as a region, no long edge is left
// between them.
#pragma once

#include "tsp/regions/partition.hpp"

namespace Atoll::tsp {

// Larger cells have fewer borders to mend, and smaller ones stay in the cache and keep more threads busy.
inline constexpr int kFirstCellCities = 12'000;

// A region for each cell. The cycle has every fixed edge, and within a cell it runs in strips, which is a
// fair tour should the run stop early. The graph must have points, and needs no candidates.
Partition first_partition(const Graph& whole, Random random, int threads);

}  // namespace Atoll::tsp
