// Scores genomes with a user's fitness function, one thread each. The function is the user's, so the kernel
// is compiled in the user's program, and exists only if nvcc compiles that.
#pragma once

#include <cmath>
#include <cstddef>

#include "kernels/common/gpu.hpp"
#include "kernels/common/portable.hpp"

#ifdef __CUDACC__
#include "kernels/common/check.cuh"
#endif

namespace Atoll {

// Small enough that the difference of two costs cannot overflow.
constexpr Cost kLargestCost = Cost{1} << 61;

// Values out of range take the nearest cost, and one that is not a number takes the worst.
ATOLL_HD Cost cost_of(double value, double unit) {
  const double cost = value / unit;
  if (!(cost < static_cast<double>(kLargestCost))) return kLargestCost;
  return cost > -static_cast<double>(kLargestCost) ? static_cast<Cost>(rint(cost)) : -kLargestCost;
}

// In device memory.
struct GenomeBatch {
  const void* genomes = nullptr;
  std::size_t genes = 0;
  int count = 0;
  double unit = 1;
  Cost* costs = nullptr;
};

#ifdef __CUDACC__

constexpr bool kCompiledForDevice = true;

template <class Gene, class Fitness>
__global__ void score_genomes(Fitness fitness, GenomeBatch batch) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= batch.count) return;
  const Gene* const genome = static_cast<const Gene*>(batch.genomes) + index * batch.genes;
  batch.costs[index] = cost_of(static_cast<double>(fitness(genome)), batch.unit);
}

template <class Gene, class Fitness>
void score_on_device(const Fitness& fitness, const GenomeBatch& batch, const gpu::Stream& stream) {
  constexpr int kThreads = 64;  // small blocks spread a modest batch over more multiprocessors
  gpu::launch(score_genomes<Gene, Fitness>, {divide_up(batch.count, kThreads), kThreads}, stream, fitness,
              batch);
}

#else

constexpr bool kCompiledForDevice = false;

template <class Gene, class Fitness>
void score_on_device(const Fitness& /*fitness*/, const GenomeBatch& /*batch*/,
                     const gpu::Stream& /*stream*/) {
  gpu::absent();
}

#endif

}  // namespace Atoll
