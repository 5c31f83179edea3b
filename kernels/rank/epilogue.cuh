// What the two GPU scoring kernels share: how work is assigned to blocks, and the epilogue in which a thread
// reduces its part of the matrix product to metric values.
#pragma once

#include "kernels/common/gpu.hpp"
#include "kernels/rank/accumulators.hpp"
#include "kernels/rank/tiles.hpp"

namespace Atoll::rank {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kFullMask = 0xFFFFFFFF;

// An MMA's result fragment spreads 16 candidates over a warp, and gives each thread two that are 8 apart.
inline constexpr int kWarpCandidates = 16;
inline constexpr int kThreadCandidates = 2;

// The MetricAccumulators that cover one tile of weights.
inline constexpr int kTileAccumulators = kTileCandidates / kWarpCandidates * kWarpSize;

void launch_portable_kernel(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream);
void launch_hopper_kernel(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream);

inline int block_count(const TiledData& data, const TiledBatch& batch, int segments_per_block) {
  return divide_up(data.segment_count, segments_per_block) * divide_up(batch.count, kTileCandidates);
}

// One segment of rows against one tile of weights. Adjacent blocks run together and take the same segments,
// so a tile of rows that one of them has fetched is in the L2 cache for the others.
struct WorkItem {
  int weight_tile;
  Segment segment;  // empty if the block has more consumers than there are segments left
  int row_vectors;  // Half8s in a row
  const Half8* weights;
  const Half8* tiles;
  const RowChunk* chunks;

  // The `index_in_block`th of the calling block's `segments_per_block` items.
  __device__ WorkItem(const TiledData& data, const TiledBatch& batch, int segments_per_block,
                      int index_in_block) {
    const int weight_tiles = divide_up(batch.count, kTileCandidates);
    const int index = blockIdx.x / weight_tiles * segments_per_block + index_in_block;
    weight_tile = blockIdx.x % weight_tiles;
    if (index < data.segment_count) segment = data.segments[index];
    row_vectors = data.stride / kVectorColumns;
    weights = batch.weights + std::size_t(weight_tile) * kTileCandidates * row_vectors;
    tiles = data.tiles + std::size_t(segment.first_tile) * kTileRows * row_vectors;
    chunks = data.chunks + std::size_t(segment.first_tile) * kTileChunks;
  }

  __device__ const Half8* tile(int index) const {
    return tiles + std::size_t(index) * kTileRows * row_vectors;
  }
};

// One thread's sums of the metric: over the queries of its slot, for each of its two candidates.
template <class Accumulator>
class MetricAccumulator {
 public:
  // The thread's warp holds the `warp_tile`th run of kWarpCandidates in the tile of weights.
  __device__ MetricAccumulator(const TiledData& data, const TiledBatch& batch, const WorkItem& work,
                               int warp_tile)
      : accumulators_{Accumulator(scratch(data, batch, work, kThreadCandidates * warp_tile)),
                      Accumulator(scratch(data, batch, work, kThreadCandidates * warp_tile + 1))},
        first_candidate_(work.weight_tile * kTileCandidates + warp_tile * kWarpCandidates) {}

  static __device__ int slot() { return threadIdx.x % kQuerySlots; }

  // The index, among the warp's candidates, of the thread's first or second.
  static __device__ int candidate(int which) {
    return threadIdx.x % kWarpSize / kQuerySlots + kWarpCandidates / kThreadCandidates * which;
  }

  __device__ void push(const float (&scores)[kThreadCandidates][kChunkRows], const RowChunk& chunk,
                       const MetricSpec& metric) {
    accumulators_[0].push(scores[0], chunk, metric);
    accumulators_[1].push(scores[1], chunk, metric);
  }

  // The queries of all slots end in the same step, so the warp never diverges here.
  __device__ void finish_query(const RowChunk& chunk, const MetricSpec& metric) {
    sums_[0] += round_to_integer<std::uint32_t>(accumulators_[0].finish(chunk, metric));
    sums_[1] += round_to_integer<std::uint32_t>(accumulators_[1].finish(chunk, metric));
  }

  // Adds up the slots. All threads of the warp must call it.
  __device__ void subtract_from_costs(const TiledBatch& batch) const {
    ATOLL_UNROLL
    for (int which = 0; which < kThreadCandidates; ++which) {
      unsigned long long sum = sums_[which];
      for (int gap = 1; gap < kQuerySlots; gap *= 2) sum += __shfl_xor_sync(kFullMask, sum, gap);
      const int index = first_candidate_ + candidate(which);
      if (slot() == 0 && index < batch.count) {
        atomicAdd(reinterpret_cast<unsigned long long*>(batch.costs + index), -sum);
      }
    }
  }

 private:
  // Keys are laid out [key][lane_set][lane], so that a warp's accesses coalesce.
  static __device__ Scratch<std::uint32_t> scratch(const TiledData& data, const TiledBatch& batch,
                                                   const WorkItem& work, int lane_set) {
    constexpr std::size_t kStride = kThreadCandidates * kTileAccumulators;
    const std::size_t first = (work.weight_tile * data.scratch_keys + work.segment.scratch_offset) * kStride;
    return {batch.scratch + first + lane_set * kWarpSize + threadIdx.x % kWarpSize, kStride};
  }

  Accumulator accumulators_[kThreadCandidates];
  int first_candidate_;
  unsigned long long sums_[kThreadCandidates] = {};
};

}  // namespace Atoll::rank
