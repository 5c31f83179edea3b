// When a run ends, and why.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "engine/progress.hpp"
#include "engine/settings.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

std::string_view name_of(StopReason reason);

// Whether the run was cut off rather than finished.
inline bool is_interruption(StopReason reason) {
  return reason == StopReason::kWalltime || reason == StopReason::kCancelled;
}

// Whether a search that has converged is to go on. A budget is used up in the attempt to meet a target.
inline bool outlasts_convergence(const StopConditions& stop) {
  return !stop.converged.value_or(!(stop.seconds && stop.target));
}

// Whether there is a target, and this length or fitness meets it.
bool meets_target(const StopConditions& stop, double value, bool maximising);

// The stops that follow from the population alone, so that every rank finds the same.
StopReason stop_by_progress(const StopConditions& stop, const Progress& progress, bool maximising,
                            bool converged);

// How many more generations must be made before one of those stops, convergence aside, can be met. At
// least 1.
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
