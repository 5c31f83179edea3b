// When a run ends, and why.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "engine/progress.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

// Ordered by precedence: of several reasons, the last is reported.
enum class StopReason {
  kNone,
  kWalltime,
  kSignal,
  kStopFile,
  kSeconds,
  kStall,
  kConverged,
  kGenerations,
  kTarget
};

std::string_view name_of(StopReason stop);

// Whether the run was cut off rather than finished.
inline bool is_interruption(StopReason stop) {
  return stop > StopReason::kNone && stop <= StopReason::kStopFile;
}

struct StopSettings {
  std::optional<std::int64_t> generations;
  std::optional<double> seconds;
  std::optional<double> target;
  std::optional<std::int64_t> stall;
  std::optional<double> walltime;
};

// The stops that follow from the population alone, so that every rank finds the same.
StopReason stop_by_progress(const StopSettings& settings, const Progress& progress, bool maximising,
                            bool converged);

// How many more generations must be made before one of those stops, convergence aside, can be met. At
// least 1.
std::int64_t generations_to_stop(const StopSettings& settings, const Progress& progress);

// Makes SIGINT, SIGTERM and SIGUSR1 ask for a stop. A repeated signal asks no harder: schedulers send two.
void catch_stop_signals();

// The stops that come from outside: clocks, signals and the STOP file. Ranks see them at different moments,
// so the loop has to agree on them.
class StopWatcher {
 public:
  // `job` has run since the process began. Only one rank needs to look for a stop file.
  StopWatcher(const StopSettings& settings, const Stopwatch& job, std::filesystem::path stop_file);

  // `run_seconds` counts across resumes; `saving_seconds` is what a checkpoint is known to take.
  StopReason poll(double run_seconds, double saving_seconds);

 private:
  StopSettings settings_;
  Stopwatch job_;
  std::filesystem::path stop_file_;
  Stopwatch since_poll_;
  double longest_gap_ = 0;
  double next_look_ = 0;
};

}  // namespace Atoll
