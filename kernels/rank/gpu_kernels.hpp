// The ranking kernels as host code sees them. Calls queue work on the stream; pointers are to device memory.
#pragma once

#include "kernels/common/gpu.hpp"
#include "kernels/rank/genes.hpp"
#include "kernels/rank/tiles.hpp"

namespace Atoll::rank {

enum class GpuKernel {
  kPortable,  // any tensor cores
  kHopper,    // warpgroup products fed by bulk copies
};

// For the current device and this build.
GpuKernel fastest_gpu_kernel();

void draw_genomes(const InitialDistribution& cloud, const RandomKey& random_key, int first, int count,
                  float* genomes, const gpu::Stream& stream);

// Turns whole tiles of rows into 16-bit tiles.
void pack_rows(const float* rows, int tiles, int stride, Octet* packed, const gpu::Stream& stream);

// Turns genomes into tiles of weights, of length one unless labels are counted, and sets their costs.
void pack_weights(const TiledData& data, const float* genomes, int count, Octet* packed, Cost* costs,
                  Cost starting_cost, const gpu::Stream& stream);

void score_tiles(GpuKernel kernel, const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream);

}  // namespace Atoll::rank
