// Random permutations as genomes, drawn alike on host and device.
#pragma once

#include <cstddef>

#include "kernels/common/random.hpp"

namespace Atoll {

// Padding repeats the first gene, which closes a tour at no cost.
template <class Gene>
ATOLL_HD void pad_permutation(Gene* genome, int size, std::size_t stride) {
  for (std::size_t i = size; i < stride; ++i) genome[i] = genome[0];
}

template <class Gene>
ATOLL_HD void draw_permutation(Gene* genome, int size, std::size_t stride, const Epoch& epoch,
                               int individual) {
  Random(epoch, individual, Purpose::kInitial).permutation(genome, size);
  pad_permutation(genome, size, stride);
}

}  // namespace Atoll
