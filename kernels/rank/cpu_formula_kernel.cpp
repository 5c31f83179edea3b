// Built once for each instruction set, under the rules that cpu_kernel.cpp states.
#include "kernels/rank/cpu_kernel.hpp"
#include "kernels/rank/cpu_lanes.hpp"
#include "kernels/rank/formula_interpreter.hpp"

namespace Atoll::rank {
namespace {

constexpr int kChunksInRegisters = 2;

template <class Accumulator>
[[gnu::flatten]] void score_candidates(const CpuFormulaTask& task) {
  const Real* const uniforms = reinterpret_cast<const Real*>(task.uniforms);
  for (int first = 0; first < task.candidates; first += kLanes) {
    const Key sums = score_segment<Accumulator, kChunksInRegisters>(
        task.tables, task.segment, uniforms + first / kLanes, task.stride / kLanes,
        Scratch<Key>{static_cast<Key*>(task.scratch)});
    for (int lane = 0; lane < kLanes; ++lane) task.sums[first + lane] = sums[lane];
  }
}

}  // namespace

void ATOLL_CPU_FORMULA_KERNEL(const CpuFormulaTask& task) {
  dispatch_accumulator<Real, Key, FloatKeys>(
      task.tables.metric.algorithm, [&](auto tag) { score_candidates<typename decltype(tag)::Type>(task); });
}

}  // namespace Atoll::rank
