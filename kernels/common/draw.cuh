// Draws a first generation: one thread for each genome, through the routine that the host uses.
#pragma once

#include <cstddef>

#include "kernels/common/check.cuh"
#include "kernels/common/random.hpp"

namespace Atoll {

template <class Recipe, class Gene>
__global__ void draw_genomes_kernel(Recipe recipe, RandomKey random_key, int first, int count, Gene* genomes,
                                    std::size_t stride) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) draw_genome(recipe, random_key, first + index, genomes + index * stride);
}

// Calls draw_genome(recipe, epoch, individual, genome) for the individuals first .. first + count - 1.
template <class Recipe, class Gene>
void draw_each(const Recipe& recipe, const RandomKey& random_key, int first, int count, Gene* genomes,
               std::size_t stride, const gpu::Stream& stream) {
  constexpr int kThreads = 32;  // small blocks spread a modest population over more multiprocessors
  gpu::launch(draw_genomes_kernel<Recipe, Gene>, {divide_up(count, kThreads), kThreads}, stream, recipe,
              random_key, first, count, genomes, stride);
}

}  // namespace Atoll
