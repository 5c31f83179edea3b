// The formula kernel: a thread scores one candidate on one segment. A warp's threads share the segment, so
// they read the same instructions and inputs, and adjacent uniforms.
#include "kernels/common/check.cuh"
#include "kernels/rank/formula_interpreter.hpp"
#include "kernels/rank/gpu_kernels.hpp"

namespace Atoll::rank {
namespace {

constexpr int kWarpThreads = 32;
constexpr int kMaxBlockThreads = 128;

template <class Accumulator>
__global__ void __launch_bounds__(kMaxBlockThreads)
    score_candidates(const FormulaTables tables, const FormulaBatch batch) {
  const int blocks_per_segment = divide_up<int>(batch.candidates, blockDim.x);
  const int candidate = blockIdx.x % blocks_per_segment * blockDim.x + threadIdx.x;
  if (candidate >= batch.candidates) return;
  const FormulaSegment segment = batch.segments[blockIdx.x / blocks_per_segment];
  const std::size_t candidates = batch.candidates;
  const Scratch<std::uint32_t> scratch{batch.scratch + segment.scratch_offset * candidates + candidate,
                                       candidates};
  const std::uint32_t sum = score_segment<Accumulator, kFormulaBlockChunks>(
      tables, segment, batch.uniforms + candidate, batch.stride, scratch);
  auto* const total = reinterpret_cast<unsigned long long*>(batch.totals + candidate);
  if (sum == kInvalidSum) {
    atomicOr(total, kInvalidTotal);
  } else {
    atomicAdd(total, sum);
  }
}

}  // namespace

void score_formula(const FormulaTables& tables, const FormulaBatch& batch, const gpu::Stream& stream) {
  const int threads = std::min(round_up(batch.candidates, kWarpThreads), kMaxBlockThreads);
  const gpu::Grid grid{batch.segment_count * divide_up(batch.candidates, threads), threads};
  dispatch_accumulator<float, std::uint32_t, FloatKeys>(tables.metric.algorithm, [&](auto tag) {
    gpu::launch(score_candidates<typename decltype(tag)::Type>, grid, stream, tables, batch);
  });
}

}  // namespace Atoll::rank
