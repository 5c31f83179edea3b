// Draws the first generation of weight vectors. Host and device draw the same values.
#pragma once

#include "kernels/common/random.hpp"

namespace Atoll::rank {

// Each gene is uniform in centre[gene] +- half_width.
struct InitialDistribution {
  const float* centre = nullptr;
  float half_width = 0;
  int genes = 0;
  int stride = 0;                // a genome is padded with zeros to this length
  bool includes_centre = false;  // whether an island's first individual is the centre itself
};

ATOLL_HD void draw_genome(const InitialDistribution& distribution, const RandomKey& random_key,
                          int individual, float* genome) {
  Random random(random_key, individual, Purpose::kInitial);
  const float half_width = distribution.includes_centre && individual == 0 ? 0 : distribution.half_width;
  for (int gene = 0; gene < distribution.stride; ++gene) {
    const bool is_padding = gene >= distribution.genes;
    genome[gene] = is_padding ? 0 : distribution.centre[gene] + half_width * (2 * random.unit() - 1);
  }
}

}  // namespace Atoll::rank
