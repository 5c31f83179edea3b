// Random permutations as genomes, drawn alike on host and device.
#pragma once

#include <cstddef>

#include "kernels/common/random.hpp"

namespace Atoll {

// The recipe (draw.cuh) for a uniformly random permutation of 0 .. size - 1.
struct Shuffle {
  int size = 0;
  std::size_t stride = 0;  // genes from one genome to the next
};

// Padding repeats the first gene, which closes a cycle at no cost.
template <class Gene>
ATOLL_HD void pad_permutation(const Shuffle& shuffle, Gene* genome) {
  for (std::size_t i = shuffle.size; i < shuffle.stride; ++i) genome[i] = genome[0];
}

template <class Gene>
ATOLL_HD void draw_genome(const Shuffle& shuffle, const RandomKey& random_key, int individual, Gene* genome) {
  Random(random_key, individual, Purpose::kInitial).permutation(genome, shuffle.size);
  pad_permutation(shuffle, genome);
}

}  // namespace Atoll
