// A program with one more problem than Atoll's layers have heard of.
#include "app/cli/command_line.hpp"
#include "tests/toy/partition/problem.hpp"
#include "tsp/app/problem.hpp"

int main(int argc, char** argv) {
  return Atoll::run_program(argc, argv,
                            {
                                Atoll::tsp::problem(),
                                Atoll::partition::problem(),
                            });
}
