// The CPU's scoring kernel, compiled once for each instruction set and chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/rank/quad.hpp"

namespace Atoll::rank {

// Candidates are scored a panel at a time. A panel holds its weights column by column.
inline constexpr int kPanel = 32;

// Writes the rows of quads first .. first + count - 1, one after another.
struct RowSource {
  void (*write)(const void* context, int first, int count, float* rows) = nullptr;
  const void* context = nullptr;
};

// Some whole queries against some panels.
struct CpuTask {
  Rule rule;
  const Quad* quads = nullptr;
  int quad_count = 0;
  RowSource source;
  int stride = 0;
  const float* panels = nullptr;  // aligned to 64 bytes
  int panel_count = 0;            // at most kMaxPanels
  std::int64_t* sums = nullptr;   // the metric of each candidate, in fixed point, is added here

  float* rows = nullptr;  // room for `block` quads' rows
  int block = 0;          // even
  void* keys = nullptr;   // room for `keys_per_candidate` 32-bit keys each, aligned to 64 bytes
  std::size_t keys_per_candidate = 0;
};

inline constexpr int kMaxPanels = 16;

struct CpuKernel {
  const char* name;
  void (*run)(const CpuTask& task);
};

// Those that this processor can run, fastest first. All that have a fused multiply-add give the same sums.
const std::vector<CpuKernel>& cpu_kernels();

}  // namespace Atoll::rank
