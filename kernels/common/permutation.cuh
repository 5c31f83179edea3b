// Draws a first generation of permutations: one thread shuffles each.
#pragma once

#include "kernels/common/check.cuh"
#include "kernels/common/permutation.hpp"

namespace Atoll {

template <class Gene>
__global__ void draw_permutations_kernel(Gene* genomes, int size, std::size_t stride, Epoch epoch, int first,
                                         int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) draw_permutation(genomes + index * stride, size, stride, epoch, first + index);
}

template <class Gene>
void draw_permutations(Gene* genomes, int size, std::size_t stride, const Epoch& epoch, int first, int count,
                       const gpu::Stream& stream) {
  gpu::launch(draw_permutations_kernel<Gene>, {divide_up(count, 32), 32}, stream, genomes, size, stride,
              epoch, first, count);
}

}  // namespace Atoll
