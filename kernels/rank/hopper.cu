// Scoring on Hopper. One thread streams slices of weights and documents into a ring in shared memory with
// bulk copies. Two warpgroups, of 64 candidates each, multiply them into registers, and rank the scores right
// where the tensor cores left them: a score never touches any memory.
#include "kernels/common/check.cuh"
#include "kernels/rank/hopper.cuh"
#include "kernels/rank/judge.cuh"

namespace Atoll::rank {
namespace {

using namespace hopper;

constexpr int kStages = 4;
constexpr int kSliceOctets = 8;
constexpr int kProductOctets = kColumnStep / kOctet;
constexpr int kThreads = kJudges + kWarpgroup;

struct Ring {
  Octet weights[kStages][kSliceOctets][kGroup];
  Octet documents[kStages][kSliceOctets][kTileRows];
  // The copies run at most kStages tiles ahead of the one being ranked, so these need no barrier of their
  // own.
  Quad quads[kStages + 1][kTileSteps][kStreams];
  Barrier filled[kStages];
  Barrier emptied[kStages];
};

__device__ void feed(Ring& ring, const Assignment& work) {
  unsigned slice = 0;
  for (int tile = 0; tile < work.segment.tiles; ++tile) {
    for (int first = 0; first < work.octets; first += kSliceOctets, ++slice) {
      const int stage = slice % kStages;
      const int row_bytes = lesser(kSliceOctets, work.octets - first) * sizeof(Octet);
      const int quad_bytes = first == 0 ? sizeof(ring.quads[0]) : 0;
      if (slice >= kStages) ring.emptied[stage].wait(slice / kStages - 1);
      Barrier& filled = ring.filled[stage];
      filled.arrive_and_expect((kGroup + kTileRows) * row_bytes + quad_bytes);
      filled.copy(ring.documents[stage], work.tiles + (std::size_t(tile) * work.octets + first) * kTileRows,
                  kTileRows * row_bytes);
      filled.copy(ring.weights[stage], work.weights + first * kGroup, kGroup * row_bytes);
      if (first == 0)
        filled.copy(ring.quads[tile % (kStages + 1)], work.quads + tile * kTileQuads, quad_bytes);
    }
  }
}

__device__ void release(Ring& ring, unsigned slice) {
  __syncwarp();
  if (threadIdx.x % kWarp == 0) ring.emptied[slice % kStages].arrive();
}

// Each slice is released one turn late, so that the tensor cores always have the next one queued.
__device__ void multiply_tile(Ring& ring, const Assignment& work, unsigned& slice, Sums& sums) {
  const int first_candidate = __shfl_sync(kWholeWarp, threadIdx.x / kWarpgroup, 0) * (kGroup / 2);
  for (int first = 0; first < work.octets; first += kSliceOctets, ++slice) {
    const int stage = slice % kStages;
    const int octets = lesser(kSliceOctets, work.octets - first);
    ring.filled[stage].wait(slice / kStages);
#pragma unroll 1
    for (int octet = 0; octet < octets; octet += kProductOctets) {
      open_products();
      start_product(sums, operand(&ring.weights[stage][octet][first_candidate], kGroup),
                    operand(ring.documents[stage][octet], kTileRows), first + octet > 0);
      close_products();
      if (octet > 0 || first == 0) continue;
      await_earlier_products();
      release(ring, slice - 1);
    }
  }
  await_products(sums);
  release(ring, slice - 1);
}

// Unrolling spares the moves that pick a step's registers, but is worth its code for the common ranker only.
template <class Ranker>
constexpr int kUnrolledSteps =
    std::is_same_v<Ranker, TopRanker<float, std::uint32_t, kShallowTop>> ? kTileSteps : 1;

template <class Ranker>
__device__ void rank_tile(const Sums& sums, const Quad (&quads)[kTileSteps][kStreams], const Rule& rule,
                          Judge<Ranker>& judge) {
#pragma unroll kUnrolledSteps < Ranker>
  for (int step = 0; step < kTileSteps; ++step) {
    float scores[2][kQuad] = {};
    ATOLL_UNROLL
    for (int known = 0; known < kTileSteps; ++known) {  // registers have no run-time index
      if (known != step) continue;
      ATOLL_UNROLL
      for (int i = 0; i < 2 * kQuad; ++i)
        scores[i / kQuad][i % kQuad] = sums[2 * known + i / 2 % 2][i / kQuad][i % 2];
    }
    judge.step(scores, Quad(quads[step][judge.stream()]), rule);
  }
}

template <class Ranker>
__global__ void __launch_bounds__(kThreads, 1) score(const TiledData data, const TiledBatch batch) {
  extern __shared__ __align__(128) unsigned char shared[];
  Ring& ring = *reinterpret_cast<Ring*>(shared);
  if (threadIdx.x < kStages) {
    ring.filled[threadIdx.x].initialise(1);
    ring.emptied[threadIdx.x].initialise(kJudges / kWarp);
  }
  __syncthreads();

  const Assignment work(data, batch);
  if (threadIdx.x >= kJudges) {
    keep_only_registers<40>();
    if (threadIdx.x == kJudges) feed(ring, work);
  } else {
    take_registers<232>();
    Judge<Ranker> judge(data, batch, work);
    Sums sums = {};
    unsigned slice = 0;
    for (int tile = 0; tile < work.segment.tiles; ++tile) {
      multiply_tile(ring, work, slice, sums);
      rank_tile(sums, ring.quads[tile % (kStages + 1)], data.rule, judge);
    }
    judge.report(batch, work);
  }
}

}  // namespace

void score_on_hopper(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream) {
  with_ranker<float, std::uint32_t>(data.rule.method, [&](auto choice) {
    const auto kernel = score<typename decltype(choice)::Type>;
    gpu::allow_all_shared_memory(kernel);
    gpu::launch(kernel, {blocks_for(data, batch), kThreads, sizeof(Ring)}, stream, data, batch);
  });
}

}  // namespace Atoll::rank
