// A rank's way to evaluate trials, whatever kind of black box it has.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>

#include "cluster/placement.hpp"
#include "custom/trials/program.hpp"

namespace Atoll::custom {

// Collective. Those of this rank's GPUs that no rank before it has too.
std::vector<int> unshared_gpus(Communicator& communicator, std::vector<int> gpus);

class Evaluator {
 public:
  // There is a worker for each of `gpus`, or on the CPU for each thread. The box and the space must
  // outlive it.
  Evaluator(const BlackBox& box, const Space& space, const Placement& placement, std::vector<int> gpus);

  int workers() const { return workers_; }

  // Passes each trial to `deliver` as it ends. It leaves the rest once it is cancelled or wants to stop. As
  // many threads as there are workers may call it at a time.
  void evaluate(std::vector<Trial> trials, const CancelFlag& cancel,
                const std::function<void(Trial)>& deliver);

  // Whether a function has cancelled the run, or a program could not be started.
  bool wants_stop() const { return wants_stop_; }
  // Throws the reason for the second.
  void rethrow() const;

 private:
  bool run_program(const Program& program, Trial& trial, const CancelFlag& cancel);
  void call_function(std::span<Trial> trials) const;

  const BlackBox& box_;
  int workers_;
  std::optional<Program> program_;
  std::atomic<bool> wants_stop_ = false;

  mutable std::mutex mutex_;  // guards the rest
  std::vector<int> free_gpus_;
  std::exception_ptr error_;
};

}  // namespace Atoll::custom
