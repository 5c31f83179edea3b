// Runs trials on all ranks' GPUs or threads.
#pragma once

#include <memory>
#include <span>

#include "engine/search.hpp"
#include "kernels/vrp/devices.hpp"

namespace Atoll::vrp {

// Collective. How many trials all workers run at once.
int concurrent_trials(const Context& context, bool is_timed);

class TrialRunner {
 public:
  // Collective. The model's arrays must outlive it.
  TrialRunner(const Context& context, const Model& model);

  // How many trials of this length take a moment, after which a run can stop.
  int trials_at_a_time(int iterations) const;

  // Collective. Every rank gives the same trials, in the order of their regions, and gets all outcomes.
  std::vector<Outcome> run(std::span<const Region> regions, std::span<const Trial> trials,
                           const Annealing& annealing);

 private:
  void run_here(std::span<const Region> regions, std::span<const Trial> trials, const Annealing& annealing,
                Outcome* outcomes);

  Context context_;
  Model model_;
  int concurrent_;
  std::vector<int> workers_before_;  // by rank, and then all of them
  std::vector<std::unique_ptr<GpuAnnealer>> gpus_;
  std::vector<std::vector<LegTable>> tables_;  // by thread, without GPUs
};

}  // namespace Atoll::vrp
