// One job of a run, from a config to a folder of results.
#pragma once

#include <string>

#include "run/job.hpp"
#include "run/run_folder.hpp"

namespace Atoll {

// The config's options, once they have passed all the checks that need no data.
Options checked_options(const Config& config, const Job& job);

struct JobEnd {
  bool interrupted = false;  // if so, a resume carries on
  std::string text;          // for standard output, on the root rank
};

// Collective. `since_launch` has run since the process began.
JobEnd run_job(const Job& job, Config config, Reuse reuse, Communicator& communicator, Observer& observer,
               const Stopwatch& since_launch);

}  // namespace Atoll
