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

// Uniform i of the lanes' candidates is uniforms[i * stride].
template <class Real, class Key>
class FormulaInterpreter {
 public:
  using Rows = Real[kFormulaBlockRows];

  ATOLL_HD FormulaInterpreter(const FormulaTables& tables, const Real* uniforms, std::size_t stride)
      : tables_(tables), uniforms_(uniforms), stride_(stride) {}

  // Leaves the scores of a block's rows in `accumulator`.
  ATOLL_HD void run(int block, Rows& accumulator) const {
    const InputBlock* const inputs = tables_.inputs + std::size_t(block) * tables_.inputs_per_block;
    Rows temporaries[kMaxTemporaries];
    for (int counter = 0; counter < tables_.instructions; ++counter) {
      const Instruction instruction = tables_.program[counter];
      const auto load = [&](int which, Rows& to) {
        load_operand(instruction.operands[which], accumulator, temporaries, inputs, to);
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
    for (int row = 0; row < kFormulaBlockRows; ++row) to[row] = from[row];
  }

  ATOLL_HD void load_operand(Operand operand, const Rows& accumulator, const Rows* temporaries,
                             const InputBlock* inputs, Rows& to) const {
    if (operand.source() == Operand::kAccumulator) return copy(accumulator, to);
    if (operand.source() == Operand::kTemporary) return copy(temporaries[operand.index()], to);
    const Real uniform = uniforms_[operand.index() * stride_];
    if (operand.source() == Operand::kUniform) {
      ATOLL_UNROLL
      for (Real& value : to) value = uniform;
      return;
    }
    const InputBlock& input = inputs[operand.input()];
    ATOLL_UNROLL
    for (int row = 0; row < kFormulaBlockRows; ++row) to[row] = uniform * input.values[row];
  }

  static ATOLL_HD void apply(Operation operation, Rows& first, const Rows& second, const Rows& third) {
    dispatch_operation<Real, LaneMath<Real, Key>>(operation, [&](const auto& function) {
      ATOLL_UNROLL
      for (int row = 0; row < kFormulaBlockRows; ++row)
        first[row] = function(first[row], second[row], third[row]);
    });
  }

  const FormulaTables& tables_;
  const Real* uniforms_;
  std::size_t stride_;
};

// Returns each lane's sum of the metric in fixed point, or kInvalidSum. The accumulator must use FloatKeys.
template <class Accumulator, class Real, class Key>
ATOLL_HD Key score_segment(const FormulaTables& tables, const FormulaSegment& segment, const Real* uniforms,
                           std::size_t stride, Scratch<Key> scratch) {
  const FormulaInterpreter<Real, Key> interpreter(tables, uniforms, stride);
  const RowChunk* const chunks = tables.chunks + std::size_t(segment.first_block) * kFormulaBlockChunks;
  Accumulator accumulator(scratch);
  Key sum{};
  Key largest_magnitude{};  // as bits, in which NaN is above infinity
  for (int first = 0; first < segment.chunks; first += kFormulaBlockChunks) {
    Real scores[kFormulaBlockRows] = {};
    interpreter.run(segment.first_block + first / kFormulaBlockChunks, scores);
    ATOLL_UNROLL
    for (int index = 0; index < kFormulaBlockChunks; ++index) {
      if (first + index == segment.chunks) break;
      Real chunk_scores[kChunkRows];
      ATOLL_UNROLL
      for (int row = 0; row < kChunkRows; ++row) {
        chunk_scores[row] = scores[index * kChunkRows + row];
        largest_magnitude = lane_max(largest_magnitude, reinterpret_bits<Key>(chunk_scores[row]) & ~kSignBit);
      }
      const RowChunk& chunk = chunks[first + index];
      accumulator.push(chunk_scores, chunk, tables.metric);
      if (chunk.ends_query != 0) sum += round_to_integer<Key>(accumulator.finish(chunk, tables.metric));
    }
  }
  return reinterpret_bits<Real>(largest_magnitude) < kInfinity ? sum : Key{} + kInvalidSum;
}

}  // namespace Atoll::rank
