// The list of problems.
#include "app/cli/command_line.hpp"
#include "custom/app/problem.hpp"
#include "rank/app/problem.hpp"
#include "tsp/app/problem.hpp"
#include "vrp/app/problem.hpp"

int main(int argc, char** argv) {
  return Atoll::run_program(argc, argv,
                            {
                                Atoll::tsp::problem(),
                                Atoll::vrp::problem(),
                                Atoll::rank::problem(),
                                Atoll::rank::fusion_problem(),
                                Atoll::custom::problem(),
                            });
}
