// One instance of a batch, and its solution.
#pragma once

#include <cstdint>

#include "cluster/placement.hpp"
#include "kernels/tsp/batch/run.hpp"
#include "support/bytes.hpp"
#include "tsp/batch/solve.hpp"

namespace Atoll::tsp {

// How an instance is searched. Its runs have the seeds seed, seed + 1, and so on.
struct Effort {
  std::uint64_t seed = 0;
  int population = 0;
  int children = 0;
  double adoption = 0;
  RunLimits limits;
  // The search ends when this many runs have found the best length, or after max_runs.
  int agreeing_runs = 1;
  int max_runs = 1;
  // Whether a proof of the optimum may take the place of the runs. Not if the user has asked for runs.
  bool tries_proof = false;
};

// An instance that has passed its checks.
struct Task {
  Instance instance;
  Options options;
  Effort effort;
};

// The options are the item's own. The effort depends on neither the hardware nor the other items.
Task make_task(Instance instance, Options options, const Placement& placement);

// Lengths are in the instance's units.
struct TourSolution : BatchTour {
  std::int64_t evaluations = 0;

  // As a Solution's content, whose format docs/reference/checkpoints.md gives.
  Bytes encode() const;
  static TourSolution decode(ByteView content);
};

}  // namespace Atoll::tsp
