// The small kernels around the scoring ones, and the choice between those.
#include <cuda_fp16.h>

#include "kernels/common/check.cuh"
#include "kernels/common/draw.cuh"
#include "kernels/rank/gpu_kernels.hpp"
#include "kernels/rank/metric_accumulator.cuh"

namespace Atoll::rank {
namespace {

constexpr int kThreads = 256;
constexpr int kRowsPerBlock = kThreads / kWarp;
constexpr float kLargestHalf = 65504;

struct alignas(16) Floats {
  float values[kOctet];
};

// A warp scales one row and scatters its octets through its tile.
__device__ void pack_row(const float* values, float scale, int row, int tile_rows, int stride,
                         Octet* packed) {
  const int octets = stride / kOctet;
  Octet* const first = packed + std::size_t(row / tile_rows) * tile_rows * octets + row % tile_rows;
  for (int octet = threadIdx.x % kWarp; octet < octets; octet += kWarp) {
    const Floats floats = values ? reinterpret_cast<const Floats*>(values)[octet] : Floats{};
    Octet halves;
    for (int i = 0; i < kOctet; ++i) {
      const float value = floats.values[i] * scale;
      halves.halves[i] = __half_as_ushort(__float2half_rn(fminf(fmaxf(value, -kLargestHalf), kLargestHalf)));
    }
    first[octet * tile_rows] = halves;
  }
}

__global__ void pack_documents(const float* rows, int stride, Octet* packed) {
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.x / kWarp;
  pack_row(rows + std::size_t(row) * stride, 1, row, kTileRows, stride, packed);
}

__device__ float inverse_length(const float* genome, int stride) {
  float squares = 0;
  for (int octet = threadIdx.x % kWarp; octet < stride / kOctet; octet += kWarp) {
    const Floats genes = reinterpret_cast<const Floats*>(genome)[octet];
    for (const float gene : genes.values) squares += gene * gene;
  }
  for (int gap = kWarp / 2; gap > 0; gap /= 2) squares += __shfl_xor_sync(kWholeWarp, squares, gap);
  return squares > 0 ? 1 / sqrtf(squares) : 0;
}

__global__ void pack_genomes(const float* genomes, int count, int stride, bool normalise, Octet* packed,
                             Cost* costs, Cost starting_cost) {
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.x / kWarp;
  if (row >= count) return pack_row(nullptr, 0, row, kGroup, stride, packed);
  const float* const genome = genomes + std::size_t(row) * stride;
  pack_row(genome, normalise ? inverse_length(genome, stride) : 1, row, kGroup, stride, packed);
  if (threadIdx.x % kWarp == 0) costs[row] = starting_cost;
}

}  // namespace

GpuKernel fastest_gpu_kernel() {
#ifdef ATOLL_HOPPER
  if (gpu::current().capability == 90) return GpuKernel::kHopper;
#endif
  return GpuKernel::kPortable;
}

void draw_genomes(const InitialDistribution& cloud, const RandomKey& random_key, int first, int count,
                  float* genomes, const gpu::Stream& stream) {
  draw_each(cloud, random_key, first, count, genomes, cloud.stride, stream);
}

void pack_rows(const float* rows, int tiles, int stride, Octet* packed, const gpu::Stream& stream) {
  gpu::launch(pack_documents, {tiles * kTileRows / kRowsPerBlock, kThreads}, stream, rows, stride, packed);
}

void pack_weights(const TiledData& data, const float* genomes, int count, Octet* packed, Cost* costs,
                  Cost starting_cost, const gpu::Stream& stream) {
  gpu::launch(pack_genomes, {round_up(count, kGroup) / kRowsPerBlock, kThreads}, stream, genomes, count,
              data.stride, data.rule.method != Method::kExactLabels, packed, costs, starting_cost);
}

void score_tiles([[maybe_unused]] GpuKernel kernel, const TiledData& data, const TiledBatch& batch,
                 const gpu::Stream& stream) {
#ifdef ATOLL_HOPPER
  if (kernel == GpuKernel::kHopper) return score_on_hopper(data, batch, stream);
#endif
  score_portably(data, batch, stream);
}

}  // namespace Atoll::rank
