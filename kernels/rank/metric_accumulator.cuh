// What the two scoring kernels share: which block takes what, and what a thread does with its scores.
#pragma once

#include "kernels/common/gpu.hpp"
#include "kernels/rank/rankers.hpp"
#include "kernels/rank/tiles.hpp"

namespace Atoll::rank {

inline constexpr int kWarp = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

// A warp holds the scores of 16 candidates, so this many threads rank a group.
inline constexpr int kWarpCandidates = 16;
inline constexpr int kJudges = kGroup / kWarpCandidates * kWarp;

void score_portably(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream);
void score_on_hopper(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream);

inline int blocks_for(const TiledData& data, const TiledBatch& batch, int segments_per_block) {
  return divide_up(data.segment_count, segments_per_block) * divide_up(batch.count, kGroup);
}

// One of a block's segments against its group. Neighbouring blocks run together and take the same segments,
// so a tile that one of them has fetched is in the L2 cache for the others.
struct Assignment {
  int group;
  Segment segment;       // empty past the last
  int octets;            // in a row
  const Octet* weights;  // the group's tile
  const Octet* tiles;    // the segment's
  const Quad* quads;

  __device__ Assignment(const TiledData& data, const TiledBatch& batch, int segments_per_block, int which) {
    const int groups = divide_up(batch.count, kGroup);
    const int index = blockIdx.x / groups * segments_per_block + which;
    group = blockIdx.x % groups;
    if (index < data.segment_count) segment = data.segments[index];
    octets = data.stride / kOctet;
    weights = batch.weights + std::size_t(group) * kGroup * octets;
    tiles = data.tiles + std::size_t(segment.first_tile) * kTileRows * octets;
    quads = data.quads + std::size_t(segment.first_tile) * kTileQuads;
  }

  __device__ const Octet* tile(int index) const { return tiles + std::size_t(index) * kTileRows * octets; }
};

// One thread's part: one stream, for the two candidates whose scores the tensor cores leave with it.
template <class Ranker>
class MetricAccumulator {
 public:
  // Its warp holds the `sixteen`th sixteen candidates of the group.
  __device__ MetricAccumulator(const TiledData& data, const TiledBatch& batch, const Assignment& work,
                               int sixteen)
      : rankers_{Ranker(scratch(data, batch, work, 2 * sixteen)),
                 Ranker(scratch(data, batch, work, 2 * sixteen + 1))},
        first_candidate_(work.group * kGroup + sixteen * kWarpCandidates) {}

  static __device__ int stream() { return threadIdx.x % kStreams; }
  // Among the 16 of the warp.
  static __device__ int candidate(int which) { return threadIdx.x % kWarp / kStreams + 8 * which; }

  __device__ void push(const float (&scores)[2][kQuad], const Quad& quad, const Rule& rule) {
    rankers_[0].push(scores[0], quad, rule);
    rankers_[1].push(scores[1], quad, rule);
  }

  // All streams close their queries in the same step, so the warp never diverges.
  __device__ void close(const Quad& quad, const Rule& rule) {
    sums_[0] += to_whole<std::uint32_t>(rankers_[0].finish(quad, rule));
    sums_[1] += to_whole<std::uint32_t>(rankers_[1].finish(quad, rule));
  }

  __device__ void report(const TiledBatch& batch) const {
    ATOLL_UNROLL
    for (int which = 0; which < 2; ++which) {
      unsigned long long sum = sums_[which];
      for (int gap = 1; gap < kStreams; gap *= 2) sum += __shfl_xor_sync(kWholeWarp, sum, gap);
      const int index = first_candidate_ + candidate(which);
      if (stream() == 0 && index < batch.count) {
        atomicAdd(reinterpret_cast<unsigned long long*>(batch.costs + index), -sum);
      }
    }
  }

 private:
  // The threads' keys are interleaved, so that a warp reads and writes whole lines.
  static __device__ Scratch<std::uint32_t> scratch(const TiledData& data, const TiledBatch& batch,
                                                   const Assignment& work, int eight) {
    constexpr std::size_t kRankers = 2 * kJudges;
    const std::size_t first = (work.group * data.keys + work.segment.first_key) * kRankers;
    return {batch.scratch + first + eight * kWarp + threadIdx.x % kWarp, kRankers};
  }

  Ranker rankers_[2];
  int first_candidate_;
  unsigned long long sums_[2] = {};
};

}  // namespace Atoll::rank
