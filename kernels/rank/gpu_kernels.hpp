// The host's interface to the ranking kernels. Calls queue work on the stream; pointers are to device memory.
#pragma once

#include "kernels/common/gpu.hpp"
#include "kernels/rank/formula_tables.hpp"
#include "kernels/rank/initial_population.hpp"
#include "kernels/rank/tiles.hpp"

namespace Atoll::rank {

enum class GpuKernel {
  kPortable,  // WMMA, for any GPU with tensor cores
  kHopper,    // warpgroup MMA, fed by bulk asynchronous copies
};

// For the current device and this build.
GpuKernel fastest_gpu_kernel();

// Draws individuals first .. first + count - 1, as draw_genome() does on the host.
void draw_genomes(const InitialDistribution& distribution, const RandomKey& random_key, int first, int count,
                  float* genomes, const gpu::Stream& stream);

// Converts tiles * kTileRows rows to half precision, in the layout of tiles.hpp.
void pack_rows(const float* rows, int tiles, int stride, Half8* packed, const gpu::Stream& stream);

// Converts genomes likewise, normalised unless the metric is accuracy, and sets each cost to `initial_cost`.
void pack_weights(const TiledData& data, const float* genomes, int count, Half8* packed, Cost* costs,
                  Cost initial_cost, const gpu::Stream& stream);

// Subtracts each candidate's metric over all of `data` from its cost.
void score_tiles(GpuKernel kernel, const TiledData& data, const TiledBatch& batch, const gpu::Stream& stream);

struct FormulaBatch {
  const FormulaSegment* segments = nullptr;
  int segment_count = 0;
  const float* uniforms = nullptr;  // indexed [uniform][candidate]
  std::uint32_t stride = 0;         // of `uniforms`
  int candidates = 0;
  std::uint64_t* totals = nullptr;
  std::uint32_t* scratch = nullptr;  // for the keys of every segment and candidate
};

// Adds each candidate's metric over the segments to its total, or sets kInvalidTotal there.
void score_formula(const FormulaTables& tables, const FormulaBatch& batch, const gpu::Stream& stream);

}  // namespace Atoll::rank
