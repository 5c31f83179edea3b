// The whole of main(), for atoll and for programs built on the library.
#pragma once

#include <vector>

#include "app/problem_list.hpp"

namespace CLI {
class App;
}

namespace Atoll {

// What commands are added to. Each has a callback, which runs once all arguments are parsed.
struct CommandLine {
  CLI::App& app;
  const ProblemList& problems;
  Communicator& communicator;
  Stopwatch since_launch;
  int exit_status = 0;
};

// Connects the ranks, runs one command, and returns the exit status.
int run_program(int argc, char** argv, std::vector<Problem> problems);

// Collective. Prints each rank's host, cores and GPUs, and tests a message and a kernel on each.
void doctor(Communicator& communicator);

}  // namespace Atoll
