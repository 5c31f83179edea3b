// The scoring kernel for any GPU with tensor cores. A block multiplies its 128 candidates by 128 rows at a
// time through shared memory, prefetching the next columns into registers. WMMA fragments have no documented
// layout, so each warp passes its scores to its accumulators through shared memory, one step at a time. No
// score reaches global memory.
#include <mma.h>

#include "kernels/common/check.cuh"
#include "kernels/rank/epilogue.cuh"

namespace Atoll::rank {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int kThreads = kTileAccumulators;
constexpr int kMmaSize = 16;  // M, N and K of one MMA

// A slice is the range of a tile's columns that shared memory holds at a time.
constexpr int kSliceVectors = 4;
constexpr int kLoadsPerThread = kSliceVectors * kTileCandidates / kThreads;

// Rows in shared memory are padded to avoid bank conflicts.
constexpr int kPaddedSliceVectors = kSliceVectors + 1;
constexpr int kPaddedScoreStride = kMmaSize + 8;

static_assert(kTileRows == kTileCandidates, "weights and rows share the type of their slices");
using Slice = Half8[kTileCandidates][kPaddedSliceVectors];
using ScoreFragment = wmma::fragment<wmma::accumulator, kMmaSize, kMmaSize, kMmaSize, float>;

// One thread's part of a slice, on its way from global to shared memory.
struct Prefetch {
  Half8 registers[kLoadsPerThread];

  static __device__ int vector_in_slice(int load) {
    return (load * kThreads + threadIdx.x) / kTileCandidates;
  }

  // Columns past the end of the row read as zeros.
  __device__ void load(const Half8* tile, int first_vector, int row_vectors) {
    ATOLL_UNROLL
    for (int i = 0; i < kLoadsPerThread; ++i) {
      const int vector = first_vector + vector_in_slice(i);
      registers[i] =
          vector < row_vectors ? tile[vector * kTileCandidates + threadIdx.x % kTileCandidates] : Half8{};
    }
  }

  __device__ void store(Slice& slice) const {
    ATOLL_UNROLL
    for (int i = 0; i < kLoadsPerThread; ++i) {
      slice[threadIdx.x % kTileCandidates][vector_in_slice(i)] = registers[i];
    }
  }
};

__device__ void multiply_slices(const Slice& weights, const Slice& rows,
                                ScoreFragment (&scores)[kTileSteps]) {
  constexpr int kStride = kPaddedSliceVectors * kVectorColumns;
  ATOLL_UNROLL
  for (int vector = 0; vector < kSliceVectors; vector += kMmaSize / kVectorColumns) {
    wmma::fragment<wmma::matrix_a, kMmaSize, kMmaSize, kMmaSize, half, wmma::row_major> a;
    const Half8* const warp_weights = &weights[threadIdx.x / kWarpSize * kWarpCandidates][vector];
    wmma::load_matrix_sync(a, reinterpret_cast<const half*>(warp_weights), kStride);
    ATOLL_UNROLL
    for (int step = 0; step < kTileSteps; ++step) {
      wmma::fragment<wmma::matrix_b, kMmaSize, kMmaSize, kMmaSize, half, wmma::col_major> b;
      wmma::load_matrix_sync(b, reinterpret_cast<const half*>(&rows[step * kStepRows][vector]), kStride);
      wmma::mma_sync(scores[step], a, b, scores[step]);
    }
  }
}

__device__ void multiply_tile(const WorkItem& work, const Half8* tile, ScoreFragment (&scores)[kTileSteps]) {
  __shared__ __align__(32) Slice weights;
  __shared__ __align__(32) Slice rows;
  ATOLL_UNROLL
  for (ScoreFragment& fragment : scores) wmma::fill_fragment(fragment, 0);
  Prefetch next_weights;
  Prefetch next_rows;
  const auto prefetch = [&](int first_vector) {
    next_weights.load(work.weights, first_vector, work.row_vectors);
    next_rows.load(tile, first_vector, work.row_vectors);
  };
  prefetch(0);
  for (int first_vector = 0; first_vector < work.row_vectors; first_vector += kSliceVectors) {
    __syncthreads();
    next_weights.store(weights);
    next_rows.store(rows);
    __syncthreads();
    prefetch(first_vector + kSliceVectors);
    multiply_slices(weights, rows, scores);
  }
}

template <class Accumulator>
__global__ void __launch_bounds__(kThreads) score(const TiledData data, const TiledBatch batch) {
  __shared__ __align__(32) float step_scores[kThreads / kWarpSize][kWarpCandidates][kPaddedScoreStride];
  auto& warp_scores = step_scores[threadIdx.x / kWarpSize];
  const WorkItem work(data, batch, 1, 0);
  MetricAccumulator<Accumulator> accumulator(data, batch, work, threadIdx.x / kWarpSize);

  for (int tile = 0; tile < work.segment.tiles; ++tile) {
    ScoreFragment fragments[kTileSteps];
    multiply_tile(work, work.tile(tile), fragments);
#pragma unroll 1
    for (int step = 0; step < kTileSteps; ++step) {
      const RowChunk chunk = work.chunks[(tile * kTileSteps + step) * kQuerySlots + accumulator.slot()];
      __syncwarp();
      ATOLL_UNROLL
      for (int i = 0; i < kTileSteps; ++i) {  // registers cannot be indexed at run time
        if (i == step) {
          wmma::store_matrix_sync(warp_scores[0], fragments[i], kPaddedScoreStride, wmma::mem_row_major);
        }
      }
      __syncwarp();
      float scores[kThreadCandidates][kChunkRows];
      ATOLL_UNROLL
      for (int i = 0; i < kThreadCandidates * kChunkRows; ++i) {
        const int which = i / kChunkRows;
        const int document = i % kChunkRows;
        scores[which][document] =
            warp_scores[accumulator.candidate(which)][row_in_step(accumulator.slot(), document)];
      }
      accumulator.push(scores, chunk, data.metric);
      if (chunk.ends_query != 0) accumulator.finish_query(chunk, data.metric);
    }
  }
  accumulator.subtract_from_costs(batch);
}

}  // namespace

void launch_portable_kernel(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream) {
  dispatch_accumulator<float, std::uint32_t>(data.metric.algorithm, [&](auto tag) {
    using Accumulator = typename decltype(tag)::Type;
    gpu::launch(score<Accumulator>, {block_count(data, batch, 1), kThreads}, stream, data, batch);
  });
}

}  // namespace Atoll::rank
