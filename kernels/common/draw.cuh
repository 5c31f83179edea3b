// Draws generation 0 on a GPU, with one thread for each genome. A Recipe is any type with an overload of
// draw_genome, which the host calls too, so both draw the same genomes.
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

// Queues draw_genome(recipe, random_key, individual, genome) for the individuals first .. first + count - 1.
// The genomes are in device memory, `stride` genes apart.
template <class Recipe, class Gene>
void draw_each(const Recipe& recipe, const RandomKey& random_key, int first, int count, Gene* genomes,
               std::size_t stride, const gpu::Stream& stream) {
  constexpr int kThreads = 32;  // small blocks spread a modest population over more multiprocessors
  gpu::launch(draw_genomes_kernel<Recipe, Gene>, {divide_up(count, kThreads), kThreads}, stream, recipe,
              random_key, first, count, genomes, stride);
}

}  // namespace Atoll
