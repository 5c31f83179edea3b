// The scoring kernel for Hopper: a warp-specialised "ping-pong" GEMM with the metric as its epilogue.
//
// Two consumer warpgroups alternate on the tensor cores. While one multiplies a tile of rows by the block's
// 128 candidates, the other ranks its previous tile directly from the result registers, so no score is ever
// stored. One producer thread feeds both with bulk copies, through a pipeline of stages in shared memory. The
// leading columns of the weights stay resident there; only the rest are copied again for each tile.
#include "kernels/common/check.cuh"
#include "kernels/rank/epilogue.cuh"
#include "kernels/rank/hopper.cuh"

namespace Atoll::rank {
namespace {

using namespace hopper;

constexpr int kConsumers = 2;  // warpgroups, each with a segment of its own
constexpr int kConsumerWarps = kWarpgroupSize / kWarpSize;
constexpr int kThreads = (kConsumers + 1) * kWarpgroupSize;
constexpr int kWgmmaVectors = kColumnAlignment / kVectorColumns;

// Registers per thread. Together the three warpgroups nearly fill a multiprocessor's 64K.
constexpr int kProducerRegisters = 24;
constexpr int kConsumerRegisters = 240;

// A slice is the range of a tile's columns that one stage holds: 16 KiB, so 14 fit in shared memory.
static_assert(kTileRows == kTileCandidates, "weights and rows share the stages");
constexpr int kSliceVectors = 8;
constexpr int kSlicesInSharedMemory = 14;

// A short pipeline is best while it leaves room for nearly all the weights to stay resident. With wider rows
// most products need a slice of weights as well as one of rows, and so twice the stages.
constexpr int kFewStages = 4;
constexpr int kManyStages = 2 * kFewStages;
constexpr int kMaxVectorsForFewStages = 12 * kSliceVectors;

// A block's shared memory. Slices are numbered in the order in which they pass through the pipeline.
template <int Stages>
struct SharedStorage {
  static constexpr int kResidentVectors = (kSlicesInSharedMemory - Stages) * kSliceVectors;

  Half8 resident_weights[kResidentVectors][kTileCandidates];
  Half8 stages[Stages][kSliceVectors][kTileCandidates];
  Barrier weights_loaded;
  Barrier turns[kConsumers];  // a phase completes when that consumer may use the tensor cores
  Barrier full[Stages];
  Barrier empty[Stages];

  static __device__ int slices_per_tile(int row_vectors) {
    const int row_slices = divide_up(row_vectors, kSliceVectors);
    const int weight_slices = divide_up(std::max(row_vectors - kResidentVectors, 0), kSliceVectors);
    return row_slices + weight_slices;
  }

  __device__ void initialise() {
    if (threadIdx.x == 0) weights_loaded.initialise(1);
    if (threadIdx.x < kConsumers) turns[threadIdx.x].initialise(kWarpgroupSize);
    if (threadIdx.x < Stages) {
      full[threadIdx.x].initialise(1);
      empty[threadIdx.x].initialise(kConsumerWarps);
    }
    __syncthreads();
  }

  // Waits for the slice's stage to be free, then starts copying `tile`'s columns from `first_vector` into it.
  __device__ void load(unsigned slice, const Half8* tile, int first_vector, int row_vectors) {
    const int stage = slice % Stages;
    if (slice >= Stages) empty[stage].wait(slice / Stages - 1);
    Half8* const to = stages[stage][0];
    const Half8* const from = tile + first_vector * kTileCandidates;
    const int vectors = std::min(int{kSliceVectors}, row_vectors - first_vector);
    full[stage].arrive_and_copy(to, from, vectors * sizeof(resident_weights[0]));
  }

  // Waits until the slice has been copied.
  __device__ const Half8* acquire(unsigned slice) {
    full[slice % Stages].wait(slice / Stages);
    return stages[slice % Stages][0];
  }

  // The calling warp has finished with slices first .. end - 1. Each lane signals one of them.
  __device__ void release(unsigned first, unsigned end) {
    __syncwarp();
    const unsigned slice = first + threadIdx.x % kWarpSize;
    if (slice < end) empty[slice % Stages].arrive();
  }
};

// Loads the consumers' tiles alternately, in the order in which they will multiply them.
template <int Stages>
__device__ void produce(SharedStorage<Stages>& shared, const WorkItem (&items)[kConsumers], int max_tiles) {
  const int row_vectors = items[0].row_vectors;
  const int resident_vectors = std::min(int{shared.kResidentVectors}, row_vectors);
  shared.weights_loaded.arrive_and_copy(shared.resident_weights, items[0].weights,
                                        resident_vectors * kTileCandidates * sizeof(Half8));
  unsigned slice = 0;
  for (int tile = 0; tile < max_tiles; ++tile) {
    ATOLL_UNROLL
    for (const WorkItem& work : items) {
      for (int first = 0; tile < work.segment.tiles && first < row_vectors; first += kSliceVectors) {
        if (first >= shared.kResidentVectors) shared.load(slice++, work.weights, first, row_vectors);
        shared.load(slice++, work.tile(tile), first, row_vectors);
      }
    }
  }
}

// Issues and commits the products over `Vectors` vectors of columns. Without `add`, they overwrite the
// scores.
template <int Vectors>
__device__ void issue_products(TileScores& scores, const Half8* weights, const Half8* rows, bool add) {
  wgmma_fence();
  ATOLL_UNROLL
  for (int vector = 0; vector < Vectors; vector += kWgmmaVectors) {
    ATOLL_UNROLL
    for (int part = 0; part < kWgmmasPerTile; ++part) {
      wgmma_async(scores[part],
                  matrix_descriptor(weights) + vector * kTileCandidates + part * kWgmmaCandidates,
                  matrix_descriptor(rows) + vector * kTileRows, add || vector > 0);
    }
  }
  wgmma_commit();
}

// Multiplies the tile that starts at `slice`. To keep the tensor cores busy, a slice is released only once
// the next one's products are issued, and the turn passes as soon as the last one's are.
template <int Stages>
__device__ void multiply_tile(SharedStorage<Stages>& shared, int row_vectors, unsigned slice,
                              Barrier& next_turn, TileScores& scores) {
  unsigned first_unreleased = slice;
  for (int first = 0; first < row_vectors; first += kSliceVectors) {
    const unsigned first_in_use = slice;
    const Half8* const weights =
        first < shared.kResidentVectors ? shared.resident_weights[first] : shared.acquire(slice++);
    const Half8* const rows = shared.acquire(slice++);
    if (first + kSliceVectors > row_vectors) {  // a final, partial slice
#pragma unroll 1
      for (int vector = 0; first + vector < row_vectors; vector += kWgmmaVectors) {
        issue_products<kWgmmaVectors>(scores, weights + vector * kTileCandidates, rows + vector * kTileRows,
                                      first + vector > 0);
      }
      break;
    }
    issue_products<kSliceVectors>(scores, weights, rows, first > 0);
    wgmma_wait_previous();
    shared.release(first_unreleased, first_in_use);
    first_unreleased = first_in_use;
  }
  next_turn.arrive();
  wgmma_wait_all(scores);
  shared.release(first_unreleased, slice);
}

// A consumer thread's epilogue. It holds one slot's scores for four candidates, two from each wgmma.
template <class Accumulator>
class Epilogue {
 public:
  __device__ Epilogue(const TiledData& data, const TiledBatch& batch, const WorkItem& work, int warp)
      : accumulators_{{data, batch, work, warp}, {data, batch, work, kConsumerWarps + warp}} {}

  // `query_ends` has a bit for each of the tile's chunks. The code that finishes a query is longer than a
  // step's, so it stays outside the unrolled steps, which then fit the instruction cache.
  __device__ void add_tile(const TileScores& scores, const RowChunk* chunks, unsigned query_ends,
                           const MetricSpec& metric) {
    chunks += MetricAccumulator<Accumulator>::slot();
    for (int step = 0; step < kTileSteps; ++step) {
      step = push_steps(step, scores, chunks, query_ends, metric);
      if (!ends_query(query_ends, step)) return;
      ATOLL_UNROLL
      for (MetricAccumulator<Accumulator>& accumulator : accumulators_) {
        accumulator.finish_query(chunks[step * kQuerySlots], metric);
      }
    }
  }

  __device__ void subtract_from_costs(const TiledBatch& batch) const {
    ATOLL_UNROLL
    for (const MetricAccumulator<Accumulator>& accumulator : accumulators_) {
      accumulator.subtract_from_costs(batch);
    }
  }

 private:
  static __device__ bool ends_query(unsigned query_ends, int step) {
    return (query_ends >> step * kQuerySlots & 1) != 0;
  }

  // Pushes the steps from `first` to the end of the query or of the tile, and returns the last of them. The
  // loop is unrolled because registers cannot be indexed at run time.
  __device__ int push_steps(int first, const TileScores& scores, const RowChunk* chunks, unsigned query_ends,
                            const MetricSpec& metric) {
    ATOLL_UNROLL
    for (int step = 0; step < kTileSteps; ++step) {
      if (step < first) continue;
      const RowChunk chunk = chunks[step * kQuerySlots];
      ATOLL_UNROLL
      for (int part = 0; part < kWgmmasPerTile; ++part) {
        float chunk_scores[kThreadCandidates][kChunkRows];
        ATOLL_UNROLL
        for (int i = 0; i < kThreadCandidates * kChunkRows; ++i) {
          const int which = i / kChunkRows;
          const int document = i % kChunkRows;
          // A step is two runs of eight rows; this inverts row_in_step().
          const float score = scores[part][2 * step + document / 2][which][document % 2];
          chunk_scores[which][document] = prevent_hoisting(score);
        }
        accumulators_[part].push(chunk_scores, chunk, metric);
      }
      if (ends_query(query_ends, step)) return step;
    }
    return kTileSteps - 1;
  }

  MetricAccumulator<Accumulator> accumulators_[kWgmmasPerTile];
};

// Consumer 0 has the first turn. A consumer whose segment has ended keeps passing the turn to the other,
// whose segment has `other_tiles` tiles.
template <class Accumulator, int Stages>
__device__ void consume(SharedStorage<Stages>& shared, const TiledData& data, const TiledBatch& batch,
                        int consumer, const WorkItem& work, int other_tiles) {
  Epilogue<Accumulator> epilogue(data, batch, work, threadIdx.x / kWarpSize % kConsumerWarps);
  shared.weights_loaded.wait(0);
  for (int tile = 0; tile < std::max(work.segment.tiles, other_tiles); ++tile) {
    const bool has_tile = tile < work.segment.tiles;
    // Each lane reads a chunk before the product, which hides the latency and brings all into the L1 cache.
    const RowChunk* const chunks = work.chunks + tile * kTileChunks;
    static_assert(kTileChunks == kWarpSize);
    const std::uint32_t ends_query = has_tile ? chunks[threadIdx.x % kWarpSize].ends_query : 0;
    if (tile + consumer > 0) shared.turns[consumer].wait(tile + consumer - 1);
    if (!has_tile) {
      shared.turns[1 - consumer].arrive();
      continue;
    }
    TileScores scores;
    const unsigned tiles_before = tile + std::min(tile + consumer, other_tiles);  // of both consumers
    const unsigned first_slice = tiles_before * shared.slices_per_tile(work.row_vectors);
    multiply_tile(shared, work.row_vectors, first_slice, shared.turns[1 - consumer], scores);
    epilogue.add_tile(scores, chunks, __ballot_sync(kFullMask, ends_query), data.metric);
  }
  epilogue.subtract_from_costs(batch);
}

template <class Accumulator, int Stages>
__global__ void __launch_bounds__(kThreads, 1) score(const TiledData data, const TiledBatch batch) {
  extern __shared__ __align__(128) unsigned char memory[];
  SharedStorage<Stages>& shared = *reinterpret_cast<SharedStorage<Stages>*>(memory);
  shared.initialise();

  const auto work_of = [&](int consumer) { return WorkItem(data, batch, kConsumers, consumer); };
  // The shuffle tells the compiler that the value is uniform across the warp.
  const int warpgroup = __shfl_sync(kFullMask, threadIdx.x / kWarpgroupSize, 0);
  if (warpgroup == kConsumers) {
    decrease_registers_to<kProducerRegisters>();
    const WorkItem items[] = {work_of(0), work_of(1)};
    if (threadIdx.x % kWarpgroupSize == 0) {
      produce(shared, items, std::max(items[0].segment.tiles, items[1].segment.tiles));
    }
  } else {
    increase_registers_to<kConsumerRegisters>();
    consume<Accumulator>(shared, data, batch, warpgroup, work_of(warpgroup),
                         work_of(1 - warpgroup).segment.tiles);
  }
}

template <class Accumulator, int Stages>
void launch(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream) {
  gpu::allow_all_shared_memory(score<Accumulator, Stages>);
  const gpu::Grid grid{block_count(data, batch, kConsumers), kThreads, sizeof(SharedStorage<Stages>)};
  gpu::launch(score<Accumulator, Stages>, grid, stream, data, batch);
}

}  // namespace

void launch_hopper_kernel(const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream) {
  dispatch_accumulator<float, std::uint32_t>(data.metric.algorithm, [&](auto tag) {
    using Accumulator = typename decltype(tag)::Type;
    if (data.stride / kVectorColumns <= kMaxVectorsForFewStages) {
      launch<Accumulator, kFewStages>(data, batch, stream);
    } else {
      launch<Accumulator, kManyStages>(data, batch, stream);
    }
  });
}

}  // namespace Atoll::rank
