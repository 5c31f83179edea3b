// What every result tells of its run, whatever the problem. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/options.hpp"
#include "support/observer.hpp"

namespace Atoll {

// Seconds by phase. On a GPU, breeding, transfer and evaluation overlap, so they may add up to more than the
// run.
struct Timing {
  double start_up = 0;
  double load = 0;
  double init = 0;
  double breed = 0;
  double evaluate = 0;
  double transfer = 0;
  double migrate = 0;
  double checkpoint = 0;
};

struct CommonSummary {
  StopReason stopped_by = StopReason::kNone;
  std::int64_t generations = 0;  // for a batch, the solved instances
  std::int64_t evaluations = 0;
  std::int64_t resumed_from = 0;
  double seconds = 0;
  std::uint64_t population_hash = 0;  // equal for two runs that took the same course
  std::vector<GenerationSummary> history;

  DeviceKind device = DeviceKind::kCpu;
  int ranks = 1;
  int threads = 1;  // these two are over all ranks
  int gpu_workers = 0;
  std::uint64_t bytes_received = 0;  // these two are this rank's
  Timing timing;
};

}  // namespace Atoll
