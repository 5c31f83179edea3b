// First generations for the library's two kinds of genome, drawn alike on host and device.
#pragma once

#include <cstddef>

#include "kernels/common/gpu.hpp"
#include "kernels/common/permutation.hpp"

namespace Atoll {

template <class Gene>
struct Domain {
  int size = 0;
  const Gene* lower = nullptr;  // permutations have no bounds
  const Gene* upper = nullptr;
};

ATOLL_HD void draw_genome(const Domain<int>& domain, const RandomKey& random_key, int individual,
                          int* genome) {
  draw_genome(Shuffle{domain.size, std::size_t(domain.size)}, random_key, individual, genome);
}

ATOLL_HD void draw_genome(const Domain<double>& domain, const RandomKey& random_key, int individual,
                          double* genome) {
  Random random(random_key, individual, Purpose::kInitial);
  for (int i = 0; i < domain.size; ++i) {
    const double gene = domain.lower[i] + random.precise_unit() * (domain.upper[i] - domain.lower[i]);
    genome[i] = std::min(gene, domain.upper[i]);
  }
}

// Draws individuals first .. first + count - 1. The bounds and genomes are in device memory.
template <class Gene>
void draw_on_device(const Domain<Gene>& domain, const RandomKey& random_key, int first, int count,
                    Gene* genomes, const gpu::Stream& stream);

}  // namespace Atoll
