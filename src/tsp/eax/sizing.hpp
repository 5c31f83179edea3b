// How large an EAX population should be, and may be.
#pragma once

#include <optional>

#include "cluster/placement.hpp"

namespace Atoll::tsp {

struct EaxSize {
  int population = 0;
  int children = 0;
  int winners = 0;
};

// Given seconds, the run is sized to converge within them, as far as a model of its cost can tell.
EaxSize automatic_size(int cities, const Placement& placement, std::optional<double> seconds);

// The memory that each worker needs, on its GPU or else on its host.
double bytes_per_worker(int cities, int population, int islands, const Placement& placement);

// GPU workers beyond this many only wait: a generation takes as long as its slowest pair.
int useful_gpus(int population);

}  // namespace Atoll::tsp
