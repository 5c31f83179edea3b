// One job of a run, from a config to a folder of results.
#pragma once

#include <functional>
#include <memory>

#include "app/job.hpp"
#include "app/run_folder.hpp"

namespace Atoll {

using JobFactory = std::function<std::unique_ptr<Job>(const JobSetting&)>;

// Refuses keys that contradict each other, whatever the problem. It goes before running.
void check_run_keys(const Config& config);

// Collective. `since_launch` has run since the process began. Returns the exit status: 0, or 75 if
// interrupted.
int run_job(Communicator& communicator, Config config, Reuse reuse, const JobFactory& make_job,
            const Stopwatch& since_launch);

}  // namespace Atoll
