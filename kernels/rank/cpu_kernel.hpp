// The CPU scoring kernels: a matrix product of rows and candidates' weights, or a formula, fused with the
// metric. They are compiled once for each instruction set and chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/rank/formula_tables.hpp"
#include "kernels/rank/metric_spec.hpp"

namespace Atoll::rank {

// Weights are packed in panels, as in BLAS: this many candidates' weights of column 0, then of column 1, ...
inline constexpr int kPanelWidth = 32;

// Bounds the accumulators that a task keeps on its stack.
inline constexpr int kMaxPanelsPerTask = 16;

// Writes the rows of a task's chunks first .. first + count - 1, one after another.
struct RowSource {
  void (*write)(const void* context, int first, int count, float* rows) = nullptr;
  const void* context = nullptr;
};

// A task's rows in compressed sparse row form. Row r has the entries from offsets[r] to offsets[r + 1].
struct CsrRows {
  const std::size_t* offsets = nullptr;
  const int* columns = nullptr;
  const float* values = nullptr;
  std::size_t entries = 0;  // the length of `columns` and `values`
};

// Scores a run of complete queries for the candidates of some panels.
struct CpuTask {
  MetricSpec metric;
  const RowChunk* chunks = nullptr;
  int chunk_count = 0;
  RowSource source;
  CsrRows sparse;                 // replaces `source` and `rows`, unless its offsets are null
  int stride = 0;                 // columns in a row and in a panel
  const float* panels = nullptr;  // aligned to 64 bytes
  int panel_count = 0;            // at most kMaxPanelsPerTask
  std::int64_t* sums = nullptr;   // each candidate's metric, in fixed point, is added here

  // Workspace.
  float* rows = nullptr;    // for the rows of `block_chunks` chunks
  int block_chunks = 0;     // even
  void* scratch = nullptr;  // for `scratch_keys` 32-bit keys per candidate, aligned to 64 bytes
  std::size_t scratch_keys = 0;
};

// Scores one segment for all candidates.
struct CpuFormulaTask {
  FormulaTables tables;
  FormulaSegment segment;
  const float* uniforms = nullptr;  // indexed [uniform][candidate], and aligned to 64 bytes
  int stride = 0;                   // of `uniforms`: a multiple of kPanelWidth
  int candidates = 0;
  std::uint32_t* sums = nullptr;  // room for `stride` results of score_segment()
  void* scratch = nullptr;        // for a panel's keys, aligned to 64 bytes
};

struct CpuKernel {
  const char* name;
  void (*run)(const CpuTask& task);
  void (*run_formula)(const CpuFormulaTask& task);
};

// The kernels that this processor can run, fastest first. All give the same sums for a formula, and all
// with a fused multiply-add for weights.
const std::vector<CpuKernel>& cpu_kernels();

}  // namespace Atoll::rank
