// Shortest tours, in memory. This header is installed, and so C++17.
#pragma once

#include <vector>

#include "api/run_summary.hpp"
#include "tsp/instance.hpp"

namespace Atoll {

class Communicator;

struct TspResult {
  std::vector<int> order;  // every city once, from 0, beginning with tsp.start if that is set
  double length = 0;       // in the instance's units
  bool passable = true;    // false if the tour needs a road that the matrix lacks
  RunSummary run;
};

// Throws InputError for bad data or options. With a communicator, all of its ranks call this with the same
// data and options, and all get the result.
TspResult solve(const tsp::Instance& instance, const Options& options = {},
                Observer& observer = Observer::none(), Communicator* communicator = nullptr);

}  // namespace Atoll
