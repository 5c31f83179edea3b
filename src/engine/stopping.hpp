// Where a run stands, when it ends, and why.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/options.hpp"
#include "kernels/common/portable.hpp"
#include "support/observer.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

// The same on every rank, and all of it kept in checkpoints.
struct Progress {
  GenerationSummary latest;
  std::int64_t evaluations = 0;
  Cost best_cost = std::numeric_limits<Cost>::max();  // over all generations
  std::int64_t best_generation = 0;                   // the first to reach it
  std::vector<GenerationSummary> history;
};

// History holds every generation up to 100,000, every tenth up to a million, and so on.
inline bool belongs_in_history(std::int64_t generation) {
  constexpr std::int64_t kLastUnthinned = 100'000;
  for (; generation > kLastUnthinned; generation /= 10) {
    if (generation % 10 != 0) return false;
  }
  return true;
}

std::string_view name_of(StopReason reason);

// Whether the run was cut off rather than finished.
inline bool is_interruption(StopReason reason) {
  return reason == StopReason::kWalltime || reason == StopReason::kCancelled;
}

// Whether a search that has converged is to go on. A budget is used up in the attempt to meet a target.
inline bool outlasts_convergence(const StopConditions& stop) {
  return !stop.converged.value_or(!(stop.seconds && stop.target));
}

// Whether there is a target, and this value meets it.
bool meets_target(const StopConditions& stop, double value, bool maximising);

// Whether a run has no budget, and may end when it stops making progress.
inline bool needs_default_stop(const StopConditions& stop) {
  return !stop.generations && !stop.evaluations && !stop.seconds && stop.converged.value_or(true);
}

// The stops that follow from the search alone, so that every rank finds the same.
StopReason stop_by_progress(const StopConditions& stop, const Progress& progress, bool maximising,
                            bool converged);

// How many more generations must be made before one of those stops, convergence aside, can be met. At least
// 1.
std::int64_t generations_to_stop(const StopConditions& stop, const Progress& progress);

// How much of its budget of generations or seconds the run has used, if it has one.
std::optional<double> fraction_done(const StopConditions& stop, const GenerationSummary& latest);

// The stops that come from outside: clocks and cancellation. Ranks see them at different moments, so the run
// loop has to agree on them.
class StopWatcher {
 public:
  // The walltime is measured on `since_launch`.
  StopWatcher(const StopConditions& stop, const Stopwatch& since_launch, std::function<bool()> cancelled);

  // `run_seconds` counts across resumes; `saving_seconds` is what a checkpoint is known to take.
  StopReason poll(double run_seconds, double saving_seconds);

 private:
  StopConditions stop_;
  Stopwatch since_launch_;
  std::function<bool()> cancelled_;
  Stopwatch since_poll_;
  double longest_gap_ = 0;  // between two polls
};

}  // namespace Atoll
