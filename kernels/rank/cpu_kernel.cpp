// A vector's lanes are candidates. The micro-kernel multiplies a few rows by a few vectors of weights, which
// fills the registers with scores. These go straight to the accumulators, so no score is ever stored. Rows
// are generated a block at a time, and stay in the cache while every panel passes over them.
//
// The build names this file's one external function through ATOLL_CPU_KERNEL. It must call nothing from the
// standard library that the linker could share with code built for an older processor.
#include "kernels/rank/cpu_kernel.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <new>

#include "kernels/rank/accumulators.hpp"
#include "kernels/rank/cpu_lanes.hpp"

namespace Atoll::rank {
namespace {

// The micro-kernel's scores, kMicroChunks chunks of rows by kMicroVectors vectors, take half the registers.
#ifdef __AVX512F__
constexpr int kMicroChunks = 2;
#else
constexpr int kMicroChunks = 1;
#endif
constexpr int kMicroVectors = 2;
constexpr int kVectorsPerPanel = kPanelWidth / kLanes;

using Scores = Real[kMicroVectors][kMicroChunks][kChunkRows];

Real multiply_add(float value, Real weights, Real sum) {
#if defined(__AVX512F__)
  return _mm512_fmadd_ps(_mm512_set1_ps(value), weights, sum);
#elif defined(__AVX2__)
  return _mm256_fmadd_ps(_mm256_set1_ps(value), weights, sum);
#else
  return value * weights + sum;
#endif
}

void micro_kernel(const float* rows, const Real* weights, int stride, Scores& scores) {
  for (int column = 0; column < stride; ++column, weights += kVectorsPerPanel) {
    ATOLL_UNROLL
    for (int row = 0; row < kMicroChunks * kChunkRows; ++row) {
      ATOLL_UNROLL
      for (int vector = 0; vector < kMicroVectors; ++vector) {
        Real& score = scores[vector][row / kChunkRows][row % kChunkRows];
        score = multiply_add(rows[std::ptrdiff_t{row} * stride + column], weights[vector], score);
      }
    }
  }
}

// A sparse row's weights are scattered over a panel that exceeds the cache, so they are fetched this many
// entries ahead.
constexpr std::size_t kPrefetchDistance = 32;

// As micro_kernel(), for `chunks` chunks of sparse rows, from `first_chunk` on.
void sparse_micro_kernel(const CsrRows& rows, int first_chunk, int chunks, const Real* weights,
                         Scores& scores) {
  const std::size_t* const offsets = rows.offsets + std::ptrdiff_t{first_chunk} * kChunkRows;
  ATOLL_UNROLL
  for (int row = 0; row < kMicroChunks * kChunkRows; ++row) {
    if (row == chunks * kChunkRows) break;
    for (std::size_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      const std::size_t ahead = lane_min(entry + kPrefetchDistance, rows.entries - 1);
      __builtin_prefetch(weights + std::ptrdiff_t{rows.columns[ahead]} * kVectorsPerPanel);
      const Real* const column = weights + std::ptrdiff_t{rows.columns[entry]} * kVectorsPerPanel;
      ATOLL_UNROLL
      for (int vector = 0; vector < kMicroVectors; ++vector) {
        Real& score = scores[vector][row / kChunkRows][row % kChunkRows];
        score = multiply_add(rows.values[entry], column[vector], score);
      }
    }
  }
}

template <class Accumulator>
void accumulate(const CpuTask& task, const RowChunk& chunk, const Real (&scores)[kChunkRows],
                Accumulator& accumulator, std::int64_t* sums) {
  accumulator.push(scores, chunk, task.metric);
  if (chunk.ends_query == 0) return;
  const Key values = round_to_integer<Key>(accumulator.finish(chunk, task.metric));
  for (int lane = 0; lane < kLanes; ++lane) sums[lane] += values[lane];
}

// Scores a block of `count` chunks for kMicroVectors vectors of candidates. Dense rows must be in task.rows.
template <bool IsSparse, class Accumulator>
void score_block(const CpuTask& task, int first_chunk, int count, int first_vector,
                 Accumulator* accumulators) {
  const RowChunk* const chunks = task.chunks + first_chunk;
  const std::ptrdiff_t panel = first_vector / kVectorsPerPanel;
  const Real* const weights = reinterpret_cast<const Real*>(task.panels) +
                              panel * kVectorsPerPanel * task.stride + first_vector % kVectorsPerPanel;
  for (int first = 0; first < count; first += kMicroChunks) {
    Scores scores = {};
    if constexpr (IsSparse) {
      sparse_micro_kernel(task.sparse, first_chunk + first, count - first, weights, scores);
    } else {
      micro_kernel(task.rows + std::ptrdiff_t{first} * kChunkRows * task.stride, weights, task.stride,
                   scores);
    }
    ATOLL_UNROLL
    for (int chunk = 0; chunk < kMicroChunks; ++chunk) {
      if (first + chunk == count) break;
      ATOLL_UNROLL
      for (int vector = 0; vector < kMicroVectors; ++vector) {
        accumulate(task, chunks[first + chunk], scores[vector][chunk], accumulators[first_vector + vector],
                   task.sums + (first_vector + vector) * kLanes);
      }
    }
  }
}

template <bool IsSparse, class Accumulator>
[[gnu::flatten]] void score(const CpuTask& task) {
  const int vectors = task.panel_count * kVectorsPerPanel;
  alignas(Accumulator) unsigned char storage[sizeof(Accumulator) * kMaxPanelsPerTask * kVectorsPerPanel];
  auto* const accumulators = reinterpret_cast<Accumulator*>(storage);
  for (int vector = 0; vector < vectors; ++vector) {
    new (accumulators + vector)
        Accumulator({static_cast<Key*>(task.scratch) + vector * task.scratch_keys, 1});
  }
  for (int first = 0; first < task.chunk_count; first += task.block_chunks) {
    const int count = lane_min(task.block_chunks, task.chunk_count - first);
    if constexpr (!IsSparse) task.source.write(task.source.context, first, count, task.rows);
    for (int vector = 0; vector < vectors; vector += kMicroVectors) {
      score_block<IsSparse>(task, first, count, vector, accumulators);
    }
  }
}

}  // namespace

void ATOLL_CPU_KERNEL(const CpuTask& task) {
  dispatch_accumulator<Real, Key>(task.metric.algorithm, [&](auto tag) {
    using Accumulator = typename decltype(tag)::Type;
    if (task.sparse.offsets != nullptr) {
      score<true, Accumulator>(task);
    } else {
      score<false, Accumulator>(task);
    }
  });
}

}  // namespace Atoll::rank
