// All that atoll_solver.hpp offers for fleets. This header is installed, and so C++17.
#pragma once

#include <vector>

#include "all_options.hpp"
#include "vrp/day.hpp"

namespace Atoll {

class Communicator;

struct VrpPlan {
  vrp::Routes routes;  // which have been checked against the instance
  double cost = 0;     // in the instance's units
};

struct VrpResult : VrpPlan {
  RunSummary run;
};

struct DayResult : vrp::DayPlan {
  RunSummary run;
};

struct VrpBatchResult {
  // In the order of the instances. One has no routes and an infinite cost if none were found that fit its
  // fleet, and a cost of NaN if the batch was stopped before it was solved.
  std::vector<VrpPlan> plans;
  // Its generations count the solved instances, and its best and mean are their mean cost.
  RunSummary run;
};

// Throws InputError for bad options, and for data that is bad or plainly has no solution, and RunError if the
// search finds none. With a communicator, all of its ranks call this with the same data and options, and all
// get the result.
VrpResult solve(const vrp::Instance& instance, const Options& options = {},
                Observer& observer = Observer::none(), Communicator* communicator = nullptr);

// Likewise. `options.vrp.initial` has a route for each vehicle, of which all that still fits is kept.
DayResult solve(const vrp::Day& day, const Options& options = {}, Observer& observer = Observer::none(),
                Communicator* communicator = nullptr);

// An instance's plan depends on its own data and on the options alone. Every instance is checked before any
// is solved.
VrpBatchResult solve(const std::vector<vrp::Instance>& batch, const Options& options = {},
                     Observer& observer = Observer::none(), Communicator* communicator = nullptr);

}  // namespace Atoll
