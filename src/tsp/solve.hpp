// Shortest tours, in memory. This header is installed, and so C++17.
#pragma once

#include <optional>
#include <vector>

#include "all_options.hpp"
#include "tsp/instance.hpp"

namespace Atoll {

class Communicator;

struct TspResult {
  std::vector<int> order;  // every city once, from 0, beginning with tsp.start if that is set
  double length = 0;       // in the instance's units
  bool passable = true;    // false if the tour needs a road that the matrix lacks
  RunSummary run;

  // With tsp.bound, a length that no tour falls below.
  std::optional<double> lower_bound = {};
  // Then length / lower_bound - 1, or 0 if the tour is proved optimal. It is empty if the tour is impassable,
  // or the bound alone is 0.
  std::optional<double> gap = {};
};

// Throws InputError for bad data or options. With a communicator, all of its ranks call this with the same
// data and options, and all get the result.
TspResult solve(const tsp::Instance& instance, const Options& options = {},
                Observer& observer = Observer::none(), Communicator* communicator = nullptr);

// A length that no tour falls below, without a search for one. It runs on the CPU. If stop.seconds or the
// observer cuts it short, it is weaker but still valid. Errors and ranks are as for solve().
double lower_bound(const tsp::Instance& instance, const Options& options = {},
                   Observer& observer = Observer::none(), Communicator* communicator = nullptr);

}  // namespace Atoll
