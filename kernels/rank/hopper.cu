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
  Barrier filled[kStages];
  Barrier emptied[kStages];
};

__device__ void feed(Ring& ring, const Assignment& work) {
  unsigned slice = 0;
  for (int tile = 0; tile < work.segment.tiles; ++tile) {
    for (int first = 0; first < work.octets; first += kSliceOctets, ++slice) {
      const int stage = slice % kStages;
      const int row_bytes = lesser(kSliceOctets, work.octets - first) * sizeof(Octet);
      if (slice >= kStages) ring.emptied[stage].wait(slice / kStages - 1);
      Barrier& filled = ring.filled[stage];
      filled.arrive_and_expect((kGroup + kTileRows) * row_bytes);
      filled.copy(ring.documents[stage], work.tiles + (std::size_t(tile) * work.octets + first) * kTileRows,
                  kTileRows * row_bytes);
      filled.copy(ring.weights[stage], work.weights + first * kGroup, kGroup * row_bytes);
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

// A tile's quads for one stream, and the steps at which queries end.
struct Cues {
  const Quad* quads;
  std::uint64_t closing;  // a bit for each quad of the tile
  Quad ahead;             // the next step's, fetched early

  __device__ const Quad& quad(int step) const { return quads[step * kStreams]; }
  __device__ bool closes(int step) const { return (closing >> step * kStreams & 1) != 0; }
};

// Takes the steps from `first` to the end of the query or of the tile, and returns the last. Registers have
// no run-time index, so each step has code of its own; the way in skips four at a time.
template <class Ranker>
__device__ int push_steps(int first, const Sums& sums, Cues& cues, const Rule& rule, Judge<Ranker>& judge) {
  ATOLL_UNROLL
  for (int four = 0; four < kTileSteps; four += 4) {
    if (four + 4 <= first) continue;
    ATOLL_UNROLL
    for (int step = four; step < four + 4; ++step) {
      if (step < first) continue;
      const Quad quad = cues.ahead;
      if (step + 1 < kTileSteps) cues.ahead = cues.quad(step + 1);
      float scores[2][kQuad];
      ATOLL_UNROLL
      for (int i = 0; i < 2 * kQuad; ++i)
        scores[i / kQuad][i % kQuad] = read_here(sums[2 * step + i / 2 % 2][i / kQuad][i % 2]);
      judge.push(scores, quad, rule);
      if (cues.closes(step)) return step;
    }
  }
  return kTileSteps - 1;
}

template <class Ranker>
__device__ void score_tile(Ring& ring, const Assignment& work, int tile, unsigned& slice, const Rule& rule,
                           Judge<Ranker>& judge) {
  // Read before the product, which hides the wait and leaves all the tile's quads in the L1 cache.
  const Quad* const quads = work.quads + tile * kTileQuads;
  const std::uint32_t low = quads[threadIdx.x % kWarp].closes;
  const std::uint32_t high = quads[kWarp + threadIdx.x % kWarp].closes;
  Sums sums;
  multiply_tile(ring, work, slice, sums);

  Cues cues{quads + judge.stream(),
            __ballot_sync(kWholeWarp, low) | std::uint64_t{__ballot_sync(kWholeWarp, high)} << kWarp,
            quads[judge.stream()]};
  // Closing a query takes more code than a step. It stands here once, so that the steps fit the instruction
  // cache.
  for (int step = 0; step < kTileSteps; ++step) {
    step = push_steps(step, sums, cues, rule, judge);
    if (cues.closes(step)) judge.close(cues.quad(step), rule);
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
    unsigned slice = 0;
    for (int tile = 0; tile < work.segment.tiles; ++tile)
      score_tile(ring, work, tile, slice, data.rule, judge);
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
