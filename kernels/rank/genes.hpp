// The first generation of weight vectors, drawn alike on host and device.
#pragma once

#include "kernels/common/random.hpp"

namespace Atoll::rank {

// A cloud around a centre.
struct InitialDistribution {
  const float* centre = nullptr;
  float spread = 0;  // the most that a gene strays
  int genes = 0;
  int stride = 0;
  bool holds_centre = false;  // whether an island's first individual is the centre itself
};

ATOLL_HD void draw_genome(const InitialDistribution& cloud, const RandomKey& random_key, int individual,
                          float* genome) {
  Random random(random_key, individual, Purpose::kInitial);
  const float spread = cloud.holds_centre && individual == 0 ? 0 : cloud.spread;
  for (int gene = 0; gene < cloud.stride; ++gene) {
    genome[gene] = gene < cloud.genes ? cloud.centre[gene] + spread * (2 * random.unit() - 1) : 0;
  }
}

}  // namespace Atoll::rank
