// Runs a day's trials on a rank's GPUs, or else on its threads.
#pragma once

#include <memory>

#include "cluster/placement.hpp"
#include "cluster/threads.hpp"
#include "vrp/rich/generation.hpp"

namespace Atoll::vrp::rich {

class TrialRunner {
 public:
  // The day must outlive it.
  TrialRunner(const Prepared& prepared, Placement placement);

  // Runs and records as many of these trials as take a moment, after which a run can stop. Returns the
  // others.
  Range run_some(Generation& generation, Range trials);

 private:
  const Prepared& prepared_;
  Placement placement_;
  std::vector<std::unique_ptr<GpuAnnealer>> gpus_;
  int gpu_trials_ = 0;                       // that run at once
  std::vector<std::vector<char>> memories_;  // by thread
};

}  // namespace Atoll::vrp::rich
