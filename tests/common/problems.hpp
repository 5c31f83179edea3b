// The problems of the program.
#pragma once

#include "app/problem_list.hpp"
#include "custom/app/problem.hpp"
#include "rank/app/problem.hpp"
#include "tsp/app/problem.hpp"

namespace Atoll {

inline const ProblemList& all_problems() {
  static const ProblemList problems(
      {tsp::problem(), rank::problem(), rank::fusion_problem(), custom::problem()});
  return problems;
}

}  // namespace Atoll
