// Translates a formula for the kernels' accumulator machine.
#pragma once

#include <vector>

#include "kernels/rank/formula_tables.hpp"
#include "rank/formula/expression.hpp"

namespace Atoll::rank {

struct Program {
  std::vector<Instruction> instructions;
  // The uniforms are the parameters and then these.
  std::vector<float> constants;
  // The root of each input's subtree. Whatever involves no parameter is an input, and so is computed once for
  // each row, in double precision.
  std::vector<int> inputs;
};

Program compile(const Expression& expression, int parameters);

}  // namespace Atoll::rank
