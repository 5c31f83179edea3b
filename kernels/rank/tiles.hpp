// How a data set lies on a GPU.
//
// A tensor-core product leaves each thread with a few scattered columns of the result. Documents are dealt
// into the rows of a tile so that those columns are consecutive documents of one query: four queries of like
// length run side by side as four streams, and a thread ranks its stream without ever seeing another's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/portable.hpp"
#include "kernels/rank/quad.hpp"

namespace Atoll::rank {

inline constexpr int kStreams = 4;
inline constexpr int kStepRows = kStreams * kQuad;  // a step is one quad of each stream
inline constexpr int kTileSteps = 8;
inline constexpr int kTileRows = kTileSteps * kStepRows;
inline constexpr int kTileQuads = kTileSteps * kStreams;

// A block scores this many candidates, which make one tile of weights.
inline constexpr int kGroup = 128;

// A tile holds its first eight columns row by row, then the next eight, and so on. Any run of columns is then
// one piece of memory, in the very form that the tensor cores read.
struct alignas(16) Octet {
  std::uint16_t halves[8];
};
inline constexpr int kOctet = 8;

// Where a stream's document lies among the rows of its step.
ATOLL_HD constexpr int row_in_step(int stream, int document) {
  return document / 2 * 8 + stream * 2 + document % 2;
}

// The tiles that one set of rankers takes in order. They hold whole queries only.
struct Segment {
  int first_tile = 0;
  int tiles = 0;
  std::size_t first_key = 0;  // where its scratch begins, counted per stream and candidate
};

// Pointers are to device memory.
struct TiledData {
  Rule rule;
  int stride = 0;
  const Octet* tiles = nullptr;
  const Quad* quads = nullptr;  // step by step, then stream by stream
  const Segment* segments = nullptr;
  int segment_count = 0;
  std::size_t keys = 0;  // of scratch, per stream and candidate, over all segments
};

struct TiledBatch {
  const Octet* weights = nullptr;
  int count = 0;
  Cost* costs = nullptr;             // each candidate's metric, in fixed point, is taken off its cost
  std::uint32_t* scratch = nullptr;  // keys * kStreams * kGroup for each group
};

}  // namespace Atoll::rank
