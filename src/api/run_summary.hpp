// What every result tells of its run, whatever the problem. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <vector>

#include "api/options.hpp"
#include "engine/timing.hpp"
#include "support/observer.hpp"

namespace Atoll {

struct RunSummary {
  // With the automatic values that shaped the search filled in, so that they repeat the run on any hardware.
  Options options;

  StopReason stopped_by = StopReason::kNone;
  std::int64_t generations = 0;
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
