// Many tours at once, in memory. This header is installed, and so C++17.
#pragma once

#include <optional>
#include <vector>

#include "all_options.hpp"
#include "tsp/instance.hpp"

namespace Atoll {

class Communicator;

struct BatchItem {
  tsp::Instance instance;
  std::optional<TspOptions> tsp = {};  // in place of options.tsp, for this instance
};

struct BatchTour {
  std::vector<int> order;  // empty if the batch was stopped before this instance was solved
  double length = 0;
  bool passable = true;
  int runs = 0;            // how many were made; 0 for an instance that needs no search
  double mean_length = 0;  // these two are over the runs
  double worst_length = 0;
};

struct BatchResult {
  std::vector<BatchTour> tours;  // in the order of the instances
  // Its generations count the solved instances, and its best and mean are their mean length.
  RunSummary run;
};

// An instance's tour depends on its own data and on the options alone. Throws InputError for bad data or
// options, before any instance is solved. With a communicator, all of its ranks call this with the same
// arguments, and all get the result.
BatchResult solve(const std::vector<BatchItem>& batch, const Options& options = {},
                  Observer& observer = Observer::none(), Communicator* communicator = nullptr);
BatchResult solve(const std::vector<tsp::Instance>& batch, const Options& options = {},
                  Observer& observer = Observer::none(), Communicator* communicator = nullptr);

}  // namespace Atoll
