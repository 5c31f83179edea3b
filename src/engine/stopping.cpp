#include "engine/stopping.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace Atoll {
namespace {

// Fixed-point costs may miss by a rounding error the very value that they stand for.
constexpr double kTargetTolerance = 1e-12;

// A scheduler's clock starts before the process does. This much of the walltime is set aside for that.
constexpr double kLaunchFraction = 0.1;
constexpr double kMaxLaunchSeconds = 60;

}  // namespace

std::string_view name_of(StopReason reason) {
  constexpr std::array kNames{"none",      "walltime",    "cancelled",   "seconds", "stall",
                              "converged", "generations", "evaluations", "target"};
  static_assert(kNames.size() == static_cast<std::size_t>(StopReason::kTarget) + 1);
  return kNames.at(static_cast<std::size_t>(reason));
}

bool meets_target(const StopConditions& stop, double value, bool maximising) {
  if (!stop.target) return false;
  const double slack = kTargetTolerance * std::abs(*stop.target);
  return maximising ? value >= *stop.target - slack : value <= *stop.target + slack;
}

StopReason stop_by_progress(const StopConditions& stop, const Progress& progress, bool maximising,
                            bool converged) {
  const std::int64_t generation = progress.latest.generation;
  if (meets_target(stop, progress.latest.best, maximising)) return StopReason::kTarget;
  if (stop.evaluations && progress.evaluations >= *stop.evaluations) return StopReason::kEvaluations;
  if (stop.generations && generation >= *stop.generations) return StopReason::kGenerations;
  if (converged) return StopReason::kConverged;
  if (stop.stall && generation - progress.best_generation >= *stop.stall) return StopReason::kStall;
  return StopReason::kNone;
}

std::int64_t generations_to_stop(const StopConditions& stop, const Progress& progress) {
  if (stop.target || stop.evaluations) return 1;
  std::int64_t last = stop.generations.value_or(std::numeric_limits<std::int64_t>::max());
  if (stop.stall) last = std::min(last, progress.best_generation + *stop.stall);
  return std::max<std::int64_t>(last - progress.latest.generation, 1);
}

std::optional<double> fraction_done(const StopConditions& stop, const GenerationSummary& latest) {
  if (!(stop.generations > 0) && !(stop.seconds > 0)) return std::nullopt;
  const double of_generations =
      stop.generations > 0 ? static_cast<double>(latest.generation) / static_cast<double>(*stop.generations)
                           : 0;
  const double of_seconds = stop.seconds > 0 ? latest.seconds / *stop.seconds : 0;
  return std::min(std::max(of_generations, of_seconds), 1.0);
}

StopWatcher::StopWatcher(const StopConditions& stop, const Stopwatch& since_launch,
                         std::function<bool()> cancelled)
    : stop_(stop), since_launch_(since_launch), cancelled_(std::move(cancelled)) {}

StopReason StopWatcher::poll(double run_seconds, double saving_seconds) {
  longest_gap_ = std::max(longest_gap_, since_poll_.lap());
  if (stop_.seconds && run_seconds >= *stop_.seconds) return StopReason::kSeconds;
  if (cancelled_()) return StopReason::kCancelled;
  if (stop_.walltime) {
    // Leave time for another generation and a checkpoint, twice over.
    const double finishing = 2 * (longest_gap_ + saving_seconds);
    const double launching = std::min(kLaunchFraction * *stop_.walltime, kMaxLaunchSeconds);
    if (since_launch_.seconds() + finishing + launching >= *stop_.walltime) return StopReason::kWalltime;
  }
  return StopReason::kNone;
}

}  // namespace Atoll
