// Runs trials on a rank's or a worker's GPUs, or else on its threads.
#pragma once

#include <memory>

#include "cluster/placement.hpp"
#include "kernels/vrp/devices.hpp"
#include "vrp/generation.hpp"

namespace Atoll::vrp {

// How many moves its warps or threads try at once.
int concurrent_moves(const Placement& placement, bool is_timed);

class TrialRunner {
 public:
  explicit TrialRunner(Placement placement);

  // Of the regions from now on. All or none must be timed, and their arrays must last as long.
  void load(std::vector<Model> models);

  // Runs as many of the generation's trials as take a moment, after which a run can stop. They must be of one
  // width.
  void run_some(Generation& generation);

 private:
  std::size_t trials_at_a_time(const Annealing& annealing) const;

  Placement placement_;
  std::vector<Model> models_;
  int concurrent_moves_ = 0;
  std::vector<std::unique_ptr<GpuAnnealer>> gpus_;
  std::vector<std::vector<LegTable>> tables_;  // by thread, without GPUs
  std::vector<Outcome> outcomes_;
};

}  // namespace Atoll::vrp
