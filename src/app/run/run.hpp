// One job of a run, from a config to a folder of results.
#pragma once

#include <string>

#include "app/problem_list.hpp"
#include "app/run/run_folder.hpp"

namespace Atoll {

struct JobEnd {
  bool interrupted = false;  // if so, a resume carries on
  std::string text;          // for standard output, on the root rank
  std::string failure;       // as in Output
};

// Collective. `since_launch` has run since the process began.
JobEnd run_job(const ProblemList& problems, Config config, Reuse reuse, Communicator& communicator,
               Observer& observer, const Stopwatch& since_launch);

}  // namespace Atoll
