#include "engine/stopping.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <csignal>

namespace Atoll {
namespace {

constexpr double kSecondsBetweenLooks = 0.2;  // spares a shared file system

std::atomic<bool> signalled = false;

bool reaches(double value, double target, bool maximising) {
  // Fixed-point costs may miss by a rounding error the very value that they stand for.
  const double slack = 1e-12 * std::abs(target);
  return maximising ? value >= target - slack : value <= target + slack;
}

}  // namespace

std::string_view name_of(StopReason stop) {
  constexpr std::array kNames{"none",  "walltime",  "signal",      "stop-file", "seconds",
                              "stall", "converged", "generations", "target"};
  return kNames.at(static_cast<std::size_t>(stop));
}

StopReason stop_by_progress(const StopSettings& settings, const Progress& progress, bool maximising,
                            bool converged) {
  const std::int64_t generation = progress.now.generation;
  if (settings.target && reaches(progress.now.best, *settings.target, maximising)) return StopReason::kTarget;
  if (settings.generations && generation >= *settings.generations) return StopReason::kGenerations;
  if (converged) return StopReason::kConverged;
  if (settings.stall && generation - progress.record_generation >= *settings.stall) return StopReason::kStall;
  return StopReason::kNone;
}

std::int64_t generations_to_stop(const StopSettings& settings, const Progress& progress) {
  if (settings.target) return 1;
  std::int64_t last = settings.generations.value_or(std::numeric_limits<std::int64_t>::max());
  if (settings.stall) last = std::min(last, progress.record_generation + *settings.stall);
  return std::max<std::int64_t>(last - progress.now.generation, 1);
}

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);
  // A closed log pipe or a file size limit should fail the write, not end the run without a word.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

StopWatcher::StopWatcher(const StopSettings& settings, const Stopwatch& job, std::filesystem::path stop_file)
    : settings_(settings), job_(job), stop_file_(std::move(stop_file)) {}

StopReason StopWatcher::poll(double run_seconds, double saving_seconds) {
  longest_gap_ = std::max(longest_gap_, since_poll_.lap());
  const double now = job_.seconds();
  if (settings_.seconds && run_seconds >= *settings_.seconds) return StopReason::kSeconds;
  if (!stop_file_.empty() && now >= next_look_) {
    next_look_ = now + kSecondsBetweenLooks;
    std::error_code unreadable;
    if (std::filesystem::exists(stop_file_, unreadable)) return StopReason::kStopFile;
  }
  if (signalled) return StopReason::kSignal;
  if (settings_.walltime) {
    // Leave time for another generation and a checkpoint, twice over, and for what the job did before us.
    const double margin = 2 * (longest_gap_ + saving_seconds) + std::min(*settings_.walltime / 10, 60.0);
    if (now + margin >= *settings_.walltime) return StopReason::kWalltime;
  }
  return StopReason::kNone;
}

}  // namespace Atoll
