// Scoring for any GPU with tensor cores. A block multiplies its 128 candidates by 128 documents at a time
// through shared memory, fetching the next columns while it multiplies. Each warp then passes its scores
// through shared memory to its judges, one step at a time, so that none reaches device memory.
#include <mma.h>

#include "kernels/common/check.cuh"
#include "kernels/rank/metric_accumulator.cuh"

namespace Atoll::rank {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int kSide = 16;  // of one product
constexpr int kSliceOctets = 4;
constexpr int kFetches = kSliceOctets * kGroup / kJudges;
constexpr int kRowOctets = kSliceOctets + 1;  // the padding spreads rows over the banks
constexpr int kScoreStride = kSide + 8;

using Sum = wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float>;

// Some columns of a tile, of weights or of documents.
static_assert(kTileRows == kGroup);
using Slice = Octet[kGroup][kRowOctets];

// A thread's share of a slice on its way from device memory.
struct Fetch {
  Octet held[kFetches];

  static __device__ int octet(int fetch) { return (fetch * kJudges + threadIdx.x) / kGroup; }

  __device__ void load(const Octet* rows, int first, int octets) {
    ATOLL_UNROLL
    for (int fetch = 0; fetch < kFetches; ++fetch) {
      const int at = first + octet(fetch);
      held[fetch] = at < octets ? rows[at * kGroup + threadIdx.x % kGroup] : Octet{};
    }
  }

  __device__ void store(Slice& slice) const {
    ATOLL_UNROLL
    for (int fetch = 0; fetch < kFetches; ++fetch) slice[threadIdx.x % kGroup][octet(fetch)] = held[fetch];
  }
};

__device__ void multiply_slices(const Slice& weights, const Slice& documents, Sum (&sums)[kTileSteps]) {
  constexpr int kStride = kRowOctets * kOctet;
  ATOLL_UNROLL
  for (int octet = 0; octet < kSliceOctets; octet += kSide / kOctet) {
    wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, half, wmma::row_major> left;
    const Octet* const mine = &weights[threadIdx.x / kWarp * kWarpCandidates][octet];
    wmma::load_matrix_sync(left, reinterpret_cast<const half*>(mine), kStride);
    ATOLL_UNROLL
    for (int step = 0; step < kTileSteps; ++step) {
      wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, half, wmma::col_major> right;
      wmma::load_matrix_sync(right, reinterpret_cast<const half*>(&documents[step * kStepRows][octet]),
                             kStride);
      wmma::mma_sync(sums[step], left, right, sums[step]);
    }
  }
}

__device__ void multiply(const Assignment& work, const Octet* rows, Sum (&sums)[kTileSteps]) {
  __shared__ __align__(32) Slice weights;
  __shared__ __align__(32) Slice documents;
  ATOLL_UNROLL
  for (Sum& sum : sums) wmma::fill_fragment(sum, 0);
  Fetch next_weights;
  Fetch next_documents;
  const auto fetch = [&](int first) {
    next_weights.load(work.weights, first, work.octets);
    next_documents.load(rows, first, work.octets);
  };
  fetch(0);
  for (int first = 0; first < work.octets; first += kSliceOctets) {
    __syncthreads();
    next_weights.store(weights);
    next_documents.store(documents);
    __syncthreads();
    fetch(first + kSliceOctets);
    multiply_slices(weights, documents, sums);
  }
}

template <class Ranker>
__global__ void __launch_bounds__(kJudges) score(const TiledData data, const TiledBatch batch) {
  __shared__ __align__(32) float passed[kJudges / kWarp][kWarpCandidates][kScoreStride];
  auto& mine = passed[threadIdx.x / kWarp];
  const Assignment work(data, batch, 1, 0);
  MetricAccumulator<Ranker> judge(data, batch, work, threadIdx.x / kWarp);

  for (int tile = 0; tile < work.segment.tiles; ++tile) {
    Sum sums[kTileSteps];
    multiply(work, work.tile(tile), sums);
#pragma unroll 1
    for (int step = 0; step < kTileSteps; ++step) {
      const Quad quad = work.quads[(tile * kTileSteps + step) * kStreams + judge.stream()];
      __syncwarp();
      ATOLL_UNROLL
      for (int known = 0; known < kTileSteps; ++known) {  // registers have no run-time index
        if (known == step) wmma::store_matrix_sync(mine[0], sums[known], kScoreStride, wmma::mem_row_major);
      }
      __syncwarp();
      float scores[2][kQuad];
      ATOLL_UNROLL
      for (int i = 0; i < 2 * kQuad; ++i) {
        scores[i / kQuad][i % kQuad] =
            mine[judge.candidate(i / kQuad)][row_in_step(judge.stream(), i % kQuad)];
      }
      judge.push(scores, quad, data.rule);
      if (quad.closes != 0) judge.close(quad, data.rule);
    }
  }
  judge.report(batch);
}

}  // namespace

void score_portably(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream) {
  with_ranker<float, std::uint32_t>(data.rule.method, [&](auto choice) {
    gpu::launch(score<typename decltype(choice)::Type>, {blocks_for(data, batch, 1), kJudges}, stream, data,
                batch);
  });
}

}  // namespace Atoll::rank
