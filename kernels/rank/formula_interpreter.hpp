// Runs a formula's program on a segment of queries, fused with the metric.
//
// As in accumulators.hpp, a lane is a candidate: a GPU thread, or an element of a SIMD vector. All lanes run
// the same instruction on the same rows, so they never diverge, and all devices give the same sums.
#pragma once

#include <cmath>

#include "kernels/rank/accumulators.hpp"
#include "kernels/rank/elementary_functions.hpp"
#include "kernels/rank/formula_tables.hpp"

namespace Atoll::rank {

template <class Real, class Key>
struct LaneMath {
  static ATOLL_HD Real abs(const Real& x) { return lane_abs<Key>(x); }
  static ATOLL_HD Real exp(const Real& x) { return lane_exp<Key>(x); }
  static ATOLL_HD Real ln(const Real& x) { return lane_ln<Key>(x); }
  static ATOLL_HD Real log10(const Real& x) { return lane_ln<Key>(x) * 0.43429448F; }
  static ATOLL_HD Real pow(const Real& x, const Real& y) { return lane_pow<Key>(x, y); }

  static ATOLL_HD Real sqrt(Real x) {
    if constexpr (sizeof(Real) == sizeof(float)) {
      x = sqrtf(x);
    } else {
      for (unsigned lane = 0; lane < sizeof(Real) / sizeof(float); ++lane) x[lane] = __builtin_sqrtf(x[lane]);
    }
    return x;
  }
};

// Scores kChunks chunks at a time. Uniform i of the lanes' candidates is uniforms[i * stride].
template <class Real, class Key, int kChunks>
class FormulaInterpreter {
 public:
  static_assert(kFormulaBlockChunks % kChunks == 0);
  static constexpr int kRows = kChunks * kChunkRows;
  using Rows = Real[kRows];

  ATOLL_HD FormulaInterpreter(const FormulaTables& tables, const Real* uniforms, std::uint32_t stride)
      : tables_(tables), uniforms_(uniforms), stride_(stride) {}

  // Leaves the scores in `accumulator`. `first_chunk` must be a multiple of kChunks.
  ATOLL_HD void run(std::size_t first_chunk, Rows& accumulator) const {
    const InputBlock* const inputs =
        tables_.inputs + first_chunk / kFormulaBlockChunks * tables_.inputs_per_block;
    const int offset = kChunks == kFormulaBlockChunks ? 0 : first_chunk % kFormulaBlockChunks;
    Rows temporaries[kMaxTemporaries];
    for (int counter = 0; counter < tables_.instructions; ++counter) {
      const Instruction instruction = tables_.program[counter];
      const auto load = [&](int which, Rows& to) {
        load_operand(instruction.operands[which], accumulator, temporaries, inputs, offset, to);
      };
      Rows second;
      if (instruction.operation == Operation::kSelect) {
        Rows third;
        load(2, third);
        load(1, second);
        load(0, accumulator);
        apply(Operation::kSelect, accumulator, second, third);
      } else {
        load(1, second);
        load(0, accumulator);
        apply(instruction.operation, accumulator, second, second);
      }
      if (instruction.temporary != Instruction::kNoTemporary)
        copy(accumulator, temporaries[instruction.temporary]);
    }
  }

 private:
  static ATOLL_HD void copy(const Rows& from, Rows& to) {
    ATOLL_UNROLL
    for (int row = 0; row < kRows; ++row) to[row] = from[row];
  }

  ATOLL_HD void load_operand(Operand operand, const Rows& accumulator, const Rows* temporaries,
                             const InputBlock* inputs, int offset, Rows& to) const {
    if (operand.source() == Operand::kAccumulator) return copy(accumulator, to);
    if (operand.source() == Operand::kTemporary) return copy(temporaries[operand.index()], to);
    const Real uniform = uniforms_[operand.index() * stride_];
    if (operand.source() == Operand::kUniform) {
      ATOLL_UNROLL
      for (Real& value : to) value = uniform;
      return;
    }
    ATOLL_UNROLL
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const InputChunk input = inputs[operand.input()].chunks[offset + chunk];
      ATOLL_UNROLL
      for (int row = 0; row < kChunkRows; ++row) to[chunk * kChunkRows + row] = uniform * input.values[row];
    }
  }

  static ATOLL_HD void apply(Operation operation, Rows& first, const Rows& second, const Rows& third) {
    dispatch_operation<Real, LaneMath<Real, Key>>(operation, [&](const auto& function) {
      ATOLL_UNROLL
      for (int row = 0; row < kRows; ++row) first[row] = function(first[row], second[row], third[row]);
    });
  }

  const FormulaTables& tables_;
  const Real* uniforms_;
  std::uint32_t stride_;
};

// Returns each lane's sum of the metric in fixed point, or kInvalidSum. The accumulator must use FloatKeys.
// An instruction acts on kChunks chunks: as many as the device's registers hold.
template <class Accumulator, int kChunks, class Real, class Key>
ATOLL_HD Key score_segment(const FormulaTables& tables, const FormulaSegment& segment, const Real* uniforms,
                           std::uint32_t stride, Scratch<Key> scratch) {
  const FormulaInterpreter<Real, Key, kChunks> interpreter(tables, uniforms, stride);
  const std::size_t first_chunk = std::size_t(segment.first_block) * kFormulaBlockChunks;
  Accumulator accumulator(scratch);
  Key sum{};
  Key largest_magnitude{};  // as bits, in which NaN is above infinity
  for (int first = 0; first < segment.chunks; first += kChunks) {
    Real scores[kChunks * kChunkRows] = {};
    interpreter.run(first_chunk + first, scores);
    ATOLL_UNROLL
    for (int index = 0; index < kChunks; ++index) {
      if (first + index == segment.chunks) break;
      Real chunk_scores[kChunkRows];
      ATOLL_UNROLL
      for (int row = 0; row < kChunkRows; ++row) {
        chunk_scores[row] = scores[index * kChunkRows + row];
        largest_magnitude = lane_max(largest_magnitude, reinterpret_bits<Key>(chunk_scores[row]) & ~kSignBit);
      }
      const RowChunk& chunk = tables.chunks[first_chunk + first + index];
      accumulator.push(chunk_scores, chunk, tables.metric);
      if (chunk.ends_query != 0) sum += round_to_integer<Key>(accumulator.finish(chunk, tables.metric));
    }
  }
  return reinterpret_bits<Real>(largest_magnitude) < kInfinity ? sum : Key{} + kInvalidSum;
}

}  // namespace Atoll::rank
