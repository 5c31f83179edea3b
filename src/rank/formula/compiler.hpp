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
  // By input: whether the score is only that input times a factor that is the same in all rows, plus other
  // terms. Adding a constant to it then changes no ranking.
  std::vector<bool> is_linear_in;
};

Program compile(const Expression& expression, int parameters);

}  // namespace Atoll::rank
