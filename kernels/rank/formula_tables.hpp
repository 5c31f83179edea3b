// A ranking formula and its data as the kernels take them. Host and device share these layouts.
//
// The formula is a program for an accumulator machine. Its values are uniforms, which depend on the candidate
// alone (parameters and constants), and inputs, which depend on the row alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/rank/metric_spec.hpp"
#include "kernels/rank/operations.hpp"

namespace Atoll::rank {

// An instruction acts on up to a block of this many rows, which spreads the cost of decoding it.
inline constexpr int kFormulaBlockChunks = 4;
inline constexpr int kFormulaBlockRows = kFormulaBlockChunks * kChunkRows;

// A program that needs one more has over 10,000 values.
inline constexpr int kMaxTemporaries = 18;

// Packed by hand, because GCC copies bit-fields one by one, which slows the interpreter.
class Operand {
 public:
  enum Source : std::uint32_t {
    kAccumulator,
    kTemporary,
    kUniform,
    kScaledInput,  // a uniform times an input, as in a field's boost
  };

  Operand() = default;
  // `index` is that of the temporary or the uniform. It and `input` have 15 bits each.
  Operand(Source source, std::uint32_t index, std::uint32_t input = 0)
      : bits_(source | index << 2 | input << 17) {}

  ATOLL_HD Source source() const { return static_cast<Source>(bits_ & 3); }
  ATOLL_HD std::uint32_t index() const { return bits_ >> 2 & 0x7FFF; }
  ATOLL_HD std::uint32_t input() const { return bits_ >> 17; }

 private:
  std::uint32_t bits_ = kAccumulator;
};

// Leaves its result in the accumulator, and copies it to a temporary unless that is kNoTemporary.
struct alignas(16) Instruction {
  static constexpr std::int16_t kNoTemporary = -1;

  Operand operands[3] = {};
  Operation operation = Operation::kIdentity;
  std::int16_t temporary = kNoTemporary;
};

// One input's values in a chunk, which a GPU thread loads at once.
struct alignas(16) InputChunk {
  float values[kChunkRows];
};

struct InputBlock {
  InputChunk chunks[kFormulaBlockChunks];
};

// Consecutive blocks that hold only complete queries, and so few that their metrics sum within 32 bits.
struct FormulaSegment {
  int first_block = 0;
  int chunks = 0;                  // the last block may have some to spare
  std::size_t scratch_offset = 0;  // in keys per candidate
};

// What a segment sums to for a candidate that gives any of its rows NaN or an infinity.
inline constexpr std::uint32_t kInvalidSum = 0xFFFFFFFFU;
// The bit that marks such a candidate's total over all segments.
inline constexpr std::uint64_t kInvalidTotal = std::uint64_t{1} << 63;

// Pointers are to the memory of the device that runs the kernel.
struct FormulaTables {
  MetricSpec metric;
  const Instruction* program = nullptr;
  int instructions = 0;
  const InputBlock* inputs = nullptr;  // indexed [block][input]
  int inputs_per_block = 0;
  const RowChunk* chunks = nullptr;  // kFormulaBlockChunks for each block
};

}  // namespace Atoll::rank
