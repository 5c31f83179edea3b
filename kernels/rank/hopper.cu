// Scoring on Hopper. Two warpgroups take turns at the tensor cores: while one multiplies a tile of documents
// by the block's 128 candidates, the other ranks its last tile right where the product left it, so a score
// never touches any memory. One thread feeds them both through a ring in shared memory, with bulk copies. The
// first columns of the weights stay in shared memory, and only the rest come round the ring again with each
// tile.
#include "kernels/common/check.cuh"
#include "kernels/rank/hopper.cuh"
#include "kernels/rank/metric_accumulator.cuh"

namespace Atoll::rank {
namespace {

using namespace hopper;

constexpr int kTeams = 2;  // the warpgroups that take turns, each with a segment of its own
constexpr int kTeamWarps = kWarpgroup / kWarp;
constexpr int kThreads = (kTeams + 1) * kWarpgroup;
constexpr int kProductOctets = kColumnStep / kOctet;

// A slice is a few columns of a tile, of weights or of documents.
static_assert(kTileRows == kGroup);
constexpr int kSliceOctets = 8;
constexpr int kSlicesInSharedMemory = 14;

// The ring is short while that leaves room for nearly all the weights. Past that it carries two slices for
// each product, and needs twice the slots to stay ahead.
constexpr int kShortRing = 4;
constexpr int kMaxOctetsForShortRing = 12 * kSliceOctets;

// A block's shared memory. Slices are numbered in the order in which they pass through the ring.
template <int Slots>
struct Store {
  static constexpr int kResidentOctets = (kSlicesInSharedMemory - Slots) * kSliceOctets;

  Octet resident[kResidentOctets][kGroup];
  Octet slots[Slots][kSliceOctets][kGroup];
  Barrier settled;  // the resident weights have landed
  Barrier turns[kTeams];
  Barrier filled[Slots];
  Barrier emptied[Slots];

  static __device__ int slices_per_tile(int octets) {
    return divide_up(octets, kSliceOctets) + divide_up(std::max(octets - kResidentOctets, 0), kSliceOctets);
  }

  __device__ void initialise() {
    if (threadIdx.x == 0) settled.initialise(1);
    if (threadIdx.x < kTeams) turns[threadIdx.x].initialise(kWarpgroup);
    if (threadIdx.x < Slots) {
      filled[threadIdx.x].initialise(1);
      emptied[threadIdx.x].initialise(kTeamWarps);
    }
    __syncthreads();
  }

  __device__ void send(unsigned slice, const Octet* tile, int first, int octets) {
    const int slot = slice % Slots;
    if (slice >= Slots) emptied[slot].wait(slice / Slots - 1);
    filled[slot].copy(slots[slot], tile + first * kGroup,
                      std::min(int{kSliceOctets}, octets - first) * sizeof(resident[0]));
  }

  __device__ const Octet* receive(unsigned slice) {
    filled[slice % Slots].wait(slice / Slots);
    return slots[slice % Slots][0];
  }

  // Frees the slots of the slices from `first` up to `end`, a lane each.
  __device__ void release(unsigned first, unsigned end) {
    __syncwarp();
    const unsigned slice = first + threadIdx.x % kWarp;
    if (slice < end) emptied[slice % Slots].arrive();
  }
};

template <int Slots>
__device__ void feed(Store<Slots>& store, const Assignment (&works)[kTeams], int rounds) {
  const int octets = works[0].octets;
  store.settled.copy(store.resident, works[0].weights,
                     std::min(int{store.kResidentOctets}, octets) * kGroup * sizeof(Octet));
  unsigned slice = 0;
  for (int tile = 0; tile < rounds; ++tile) {
    ATOLL_UNROLL
    for (const Assignment& work : works) {
      for (int first = 0; tile < work.segment.tiles && first < octets; first += kSliceOctets) {
        if (first >= store.kResidentOctets) store.send(slice++, work.weights, first, octets);
        store.send(slice++, work.tile(tile), first, octets);
      }
    }
  }
}

template <int Octets>
__device__ void start_products(Sums& sums, const Octet* weights, const Octet* documents, bool add) {
  open_products();
  ATOLL_UNROLL
  for (int octet = 0; octet < Octets; octet += kProductOctets) {
    ATOLL_UNROLL
    for (int half = 0; half < 2; ++half) {
      start_product(sums[half], operand(weights) + octet * kGroup + half * kGroup / 2,
                    operand(documents) + octet * kGroup, add || octet > 0);
    }
  }
  close_products();
}

// A slice is released only once the next is queued, and the turn passes as soon as the last one is, so that
// the tensor cores never wait.
template <int Slots>
__device__ void multiply_tile(Store<Slots>& store, int octets, unsigned slice, Barrier& next_turn,
                              Sums& sums) {
  unsigned held = slice;
  for (int first = 0; first < octets; first += kSliceOctets) {
    const unsigned latest = slice;
    const Octet* const weights =
        first < store.kResidentOctets ? store.resident[first] : store.receive(slice++);
    const Octet* const documents = store.receive(slice++);
    if (first + kSliceOctets > octets) {
#pragma unroll 1
      for (int octet = 0; first + octet < octets; octet += kProductOctets) {
        start_products<kProductOctets>(sums, weights + octet * kGroup, documents + octet * kGroup,
                                       first + octet > 0);
      }
      break;
    }
    start_products<kSliceOctets>(sums, weights, documents, first > 0);
    await_earlier_products();
    store.release(held, latest);
    held = latest;
  }
  next_turn.arrive();
  await_products(sums);
  store.release(held, slice);
}

// A thread holds the scores of one stream for four candidates: a judge's two in each half of the group.
template <class Ranker>
class Jury {
 public:
  __device__ Jury(const TiledData& data, const TiledBatch& batch, const Assignment& work, int warp)
      : judges_{{data, batch, work, warp}, {data, batch, work, kTeamWarps + warp}} {}

  // Bit `kStreams * step` of `closing` says that a query ends there. Closing one takes more code than a step;
  // it stands here once, so that the steps fit the instruction cache.
  __device__ void rank(const Sums& sums, const Quad* quads, unsigned closing, const Rule& rule) {
    quads += MetricAccumulator<Ranker>::stream();
    for (int step = 0; step < kTileSteps; ++step) {
      step = push_from(step, sums, quads, closing, rule);
      if (!closes(closing, step)) return;
      ATOLL_UNROLL
      for (MetricAccumulator<Ranker>& judge : judges_) judge.close(quads[step * kStreams], rule);
    }
  }

  __device__ void report(const TiledBatch& batch) const {
    ATOLL_UNROLL
    for (const MetricAccumulator<Ranker>& judge : judges_) judge.report(batch);
  }

 private:
  static __device__ bool closes(unsigned closing, int step) { return (closing >> step * kStreams & 1) != 0; }

  // Goes on to the end of the query or of the tile, and returns that step. Registers have no run-time index,
  // so each step has code of its own.
  __device__ int push_from(int first, const Sums& sums, const Quad* quads, unsigned closing,
                           const Rule& rule) {
    ATOLL_UNROLL
    for (int step = 0; step < kTileSteps; ++step) {
      if (step < first) continue;
      const Quad quad = quads[step * kStreams];
      ATOLL_UNROLL
      for (int half = 0; half < 2; ++half) {
        float scores[2][kQuad];
        ATOLL_UNROLL
        for (int i = 0; i < 2 * kQuad; ++i) {
          scores[i / kQuad][i % kQuad] = read_here(sums[half][2 * step + i / 2 % 2][i / kQuad][i % 2]);
        }
        judges_[half].push(scores, quad, rule);
      }
      if (closes(closing, step)) return step;
    }
    return kTileSteps - 1;
  }

  MetricAccumulator<Ranker> judges_[2];
};

// A team whose segment has ended still passes the turn on.
template <class Ranker, int Slots>
__device__ void play(Store<Slots>& store, const TiledData& data, const TiledBatch& batch, int team,
                     const Assignment& work, int rival_tiles) {
  Jury<Ranker> jury(data, batch, work, threadIdx.x / kWarp % kTeamWarps);
  store.settled.wait(0);
  for (int tile = 0; tile < std::max(work.segment.tiles, rival_tiles); ++tile) {
    const bool playing = tile < work.segment.tiles;
    // Read before the product, which hides the wait and leaves all the tile's quads in the L1 cache.
    const Quad* const quads = work.quads + tile * kTileQuads;
    static_assert(kTileQuads == kWarp);
    const std::uint32_t closes = playing ? quads[threadIdx.x % kWarp].closes : 0;
    if (tile + team > 0) store.turns[team].wait(tile + team - 1);
    if (!playing) {
      store.turns[1 - team].arrive();
      continue;
    }
    Sums sums;
    const unsigned tiles_before = tile + std::min(tile + team, rival_tiles);
    multiply_tile(store, work.octets, tiles_before * store.slices_per_tile(work.octets),
                  store.turns[1 - team], sums);
    jury.rank(sums, quads, __ballot_sync(kWholeWarp, closes), data.rule);
  }
  jury.report(batch);
}

template <class Ranker, int Slots>
__global__ void __launch_bounds__(kThreads, 1) score(const TiledData data, const TiledBatch batch) {
  extern __shared__ __align__(128) unsigned char memory[];
  Store<Slots>& store = *reinterpret_cast<Store<Slots>*>(memory);
  store.initialise();

  const auto work_of = [&](int team) { return Assignment(data, batch, kTeams, team); };
  const int team = __shfl_sync(kWholeWarp, threadIdx.x / kWarpgroup, 0);  // now known to be the warp's
  if (team == kTeams) {
    keep_only_registers<24>();
    const Assignment works[] = {work_of(0), work_of(1)};
    if (threadIdx.x % kWarpgroup == 0)
      feed(store, works, std::max(works[0].segment.tiles, works[1].segment.tiles));
  } else {
    take_registers<240>();
    play<Ranker>(store, data, batch, team, work_of(team), work_of(1 - team).segment.tiles);
  }
}

template <class Ranker, int Slots>
void launch(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream) {
  gpu::allow_all_shared_memory(score<Ranker, Slots>);
  gpu::launch(score<Ranker, Slots>, {blocks_for(data, batch, kTeams), kThreads, sizeof(Store<Slots>)}, stream,
              data, batch);
}

}  // namespace

void score_on_hopper(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream) {
  with_ranker<float, std::uint32_t>(data.rule.method, [&](auto choice) {
    using Ranker = typename decltype(choice)::Type;
    if (data.stride / kOctet <= kMaxOctetsForShortRing)
      return launch<Ranker, kShortRing>(data, batch, stream);
    launch<Ranker, 2 * kShortRing>(data, batch, stream);
  });
}

}  // namespace Atoll::rank
