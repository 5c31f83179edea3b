// The layout of a data set and of candidates' weights in GPU memory.
//
// Scores are the product of a tile of 128 candidates and a tile of 128 rows. A tensor-core MMA leaves each
// thread with a few scattered columns of that product. Rows are therefore permuted so that one thread's
// columns are consecutive documents of one query: four queries of similar length run side by side in four
// slots, and a thread ranks the queries of its slot without exchanging scores with any other thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/portable.hpp"
#include "kernels/rank/metric_spec.hpp"

namespace Atoll::rank {

// In an MMA's result fragment, four threads share a candidate.
inline constexpr int kQuerySlots = 4;

// A tile of rows is a sequence of steps, and a step holds one chunk of each slot.
inline constexpr int kStepRows = kQuerySlots * kChunkRows;
inline constexpr int kTileSteps = 8;
inline constexpr int kTileRows = kTileSteps * kStepRows;
inline constexpr int kTileChunks = kTileSteps * kQuerySlots;

// The candidates in a tile of weights. A thread block scores one such tile.
inline constexpr int kTileCandidates = 128;

// Eight half-precision values: one 16-byte vector load. A tile stores the first vector of every row, then the
// second of every row, and so on. Any range of columns is then contiguous, in the tensor cores' own layout.
inline constexpr int kVectorColumns = 8;
struct alignas(16) Half8 {
  std::uint16_t values[kVectorColumns];
};

// Where a chunk's `document` lies among the rows of its step. The fragment gives a thread two adjacent
// results out of every eight.
ATOLL_HD constexpr int row_in_step(int slot, int document) {
  return document / 2 * 8 + slot * 2 + document % 2;
}

// Consecutive tiles that hold only complete queries, and that one set of accumulators processes in order.
struct Segment {
  int first_tile = 0;
  int tiles = 0;
  std::size_t scratch_offset = 0;  // in keys per accumulator
};

// Pointers are to device memory.
struct TiledData {
  MetricSpec metric;
  int stride = 0;  // columns in a row
  const Half8* tiles = nullptr;
  const RowChunk* chunks = nullptr;  // indexed [step][slot]
  const Segment* segments = nullptr;
  int segment_count = 0;
  std::size_t scratch_keys = 0;  // per accumulator, summed over the segments
};

// Pointers are to device memory.
struct TiledBatch {
  const Half8* weights = nullptr;
  int count = 0;                     // of candidates
  Cost* costs = nullptr;             // each candidate's metric, in fixed point, is subtracted from its cost
  std::uint32_t* scratch = nullptr;  // scratch_keys * kQuerySlots * kTileCandidates for each tile of weights
};

}  // namespace Atoll::rank
