// The subcommands. Each is added with a callback, which runs once the whole command line is parsed.
#pragma once

#include "cluster/communicator.hpp"
#include "support/stopwatch.hpp"

namespace CLI {
class App;
}

namespace Atoll {

struct Invocation {
  Communicator& communicator;
  Stopwatch since_launch;
  int exit_status = 0;
};

// length and bound
void add_tsp_commands(CLI::App& app, Invocation& invocation);
// predict, export and generate
void add_rank_commands(CLI::App& app, Invocation& invocation);
// metrics
void add_metrics_command(CLI::App& app, Invocation& invocation);
// report
void add_report_command(CLI::App& app, Invocation& invocation);

// Collective. Prints each rank's host, cores and GPUs, and tests a message and a kernel on each.
void doctor(Communicator& communicator);

}  // namespace Atoll
