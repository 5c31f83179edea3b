// The kernels that prepare rows and weights for scoring, and the choice of scoring kernel.
#include <cuda_fp16.h>

#include "kernels/common/check.cuh"
#include "kernels/common/draw.cuh"
#include "kernels/rank/epilogue.cuh"
#include "kernels/rank/gpu_kernels.hpp"

namespace Atoll::rank {
namespace {

constexpr int kThreads = 256;
constexpr int kRowsPerBlock = kThreads / kWarpSize;  // a warp packs a row
constexpr float kMaxHalf = 65504;                    // the largest finite half-precision value

struct alignas(16) Float8 {
  float values[kVectorColumns];
};

// A warp scales one row and scatters its vectors through its tile. Null `values` stand for zeros.
__device__ void pack_row(const float* values, float scale, int row, int tile_rows, int stride,
                         Half8* packed) {
  const int vectors = stride / kVectorColumns;
  Half8* const first = packed + std::size_t(row / tile_rows) * tile_rows * vectors + row % tile_rows;
  for (int vector = threadIdx.x % kWarpSize; vector < vectors; vector += kWarpSize) {
    const Float8 floats = values ? reinterpret_cast<const Float8*>(values)[vector] : Float8{};
    Half8 halves;
    for (int i = 0; i < kVectorColumns; ++i) {
      const float clamped = fminf(fmaxf(floats.values[i] * scale, -kMaxHalf), kMaxHalf);
      halves.values[i] = __half_as_ushort(__float2half_rn(clamped));
    }
    first[vector * tile_rows] = halves;
  }
}

__global__ void pack_documents(const float* rows, int stride, Half8* packed) {
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.x / kWarpSize;
  pack_row(rows + std::size_t(row) * stride, 1, row, kTileRows, stride, packed);
}

// Computed by a warp. Returns 0 for a genome of zeros.
__device__ float inverse_norm(const float* genome, int stride) {
  float squares = 0;
  for (int vector = threadIdx.x % kWarpSize; vector < stride / kVectorColumns; vector += kWarpSize) {
    const Float8 genes = reinterpret_cast<const Float8*>(genome)[vector];
    for (const float gene : genes.values) squares += gene * gene;
  }
  for (int gap = kWarpSize / 2; gap > 0; gap /= 2) squares += __shfl_xor_sync(kFullMask, squares, gap);
  return squares > 0 ? 1 / sqrtf(squares) : 0;
}

// Rows past `count` fill the last tile with zeros.
__global__ void pack_genomes(const float* genomes, int count, int stride, bool normalise, Half8* packed,
                             Cost* costs, Cost initial_cost) {
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.x / kWarpSize;
  if (row >= count) return pack_row(nullptr, 0, row, kTileCandidates, stride, packed);
  const float* const genome = genomes + std::size_t(row) * stride;
  pack_row(genome, normalise ? inverse_norm(genome, stride) : 1, row, kTileCandidates, stride, packed);
  if (threadIdx.x % kWarpSize == 0) costs[row] = initial_cost;
}

}  // namespace

GpuKernel fastest_gpu_kernel() {
#ifdef ATOLL_HOPPER
  constexpr int kHopperCapability = 90;
  if (gpu::current().capability == kHopperCapability) return GpuKernel::kHopper;
#endif
  return GpuKernel::kPortable;
}

void draw_genomes(const InitialDistribution& distribution, const RandomKey& random_key, int first, int count,
                  float* genomes, const gpu::Stream& stream) {
  draw_each(distribution, random_key, first, count, genomes, distribution.stride, stream);
}

void pack_rows(const float* rows, int tiles, int stride, Half8* packed, const gpu::Stream& stream) {
  gpu::launch(pack_documents, {tiles * kTileRows / kRowsPerBlock, kThreads}, stream, rows, stride, packed);
}

void pack_weights(const TiledData& data, const float* genomes, int count, Half8* packed, Cost* costs,
                  Cost initial_cost, const gpu::Stream& stream) {
  const int blocks = round_up(count, kTileCandidates) / kRowsPerBlock;
  const bool normalise = data.metric.algorithm != MetricAlgorithm::kAccuracy;
  gpu::launch(pack_genomes, {blocks, kThreads}, stream, genomes, count, data.stride, normalise, packed, costs,
              initial_cost);
}

void score_tiles([[maybe_unused]] GpuKernel kernel, const TiledData& data, const TiledBatch& batch,
                 const gpu::Stream& stream) {
#ifdef ATOLL_HOPPER
  if (kernel == GpuKernel::kHopper) return launch_hopper_kernel(data, batch, stream);
#endif
  launch_portable_kernel(data, batch, stream);
}

}  // namespace Atoll::rank
