#include "custom/trials/program.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "custom/trials/process.hpp"
#include "io/json.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace Atoll::custom {
namespace {

constexpr std::size_t kMessageBytes = 1000;
// A scheduler ends a job by signalling all of its processes, in any order. So a program's death by such a
// signal counts only if the run is still going this much later.
constexpr std::array kStopSignals{SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGUSR1, SIGUSR2};
constexpr double kSecondsToStop = 1;
// A shell's exit status for a child that a signal has ended is this plus the signal.
constexpr int kShellSignalBase = 128;

// With these, a program that uses MPI itself would take itself for one of the run's ranks.
bool belongs_to_launcher(std::string_view variable) {
  constexpr std::array kPrefixes{"OMPI_", "PMIX_", "PMI_", "PRTE_", "HYDRA_", "MV2_COMM_"};
  return !variable.starts_with("OMPI_ALLOW_") &&
         std::ranges::any_of(kPrefixes, [&](const char* prefix) { return variable.starts_with(prefix); });
}

void set_variable(std::vector<std::string>& environment, const std::string& name, const std::string& value) {
  std::erase_if(environment, [&](const std::string& variable) { return variable.starts_with(name + '='); });
  environment.push_back(name + '=' + value);
}

// A list that this process was given has renumbered its devices.
std::string card_name(int gpu) {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return visible != nullptr ? std::string(trim(split(visible, ',').at(gpu))) : std::to_string(gpu);
}

bool may_be_stopping(const ProcessEnd& end) {
  const int signal = end.kind == ProcessEnd::Kind::kSignalled ? end.code : end.code - kShellSignalBase;
  return std::ranges::count(kStopSignals, signal) > 0;
}

bool is_cancelled_soon(const CancelFlag& cancel) {
  for (const Stopwatch watch; !cancel.is_set() && watch.seconds() < kSecondsToStop;)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return cancel.is_set();
}

std::string cause_of_failure(const ProcessEnd& end, std::optional<double> timeout) {
  if (end.kind == ProcessEnd::Kind::kTimedOut)
    return fmt::format("it ran for over {} s", timeout.value_or(0));
  if (end.kind == ProcessEnd::Kind::kSignalled)
    return fmt::format("signal {} ({}) ended it", end.code, ::strsignal(end.code));
  if (end.code != 0) return fmt::format("it ended with status {}", end.code);
  const std::string_view line = last_line(end.output);
  return line.empty() ? "it printed nothing"
                      : fmt::format("its last line, {}, is not numbers alone", quote(line));
}

// On one line.
std::string last_words(const ProcessEnd& end) {
  const bool has_exited_well = end.kind == ProcessEnd::Kind::kExited && end.code == 0;
  const std::string& text = last_line(end.errors).empty() && !has_exited_well ? end.output : end.errors;
  const std::string tail =
      replace_control_characters(text.substr(text.size() - std::min(text.size(), kMessageBytes)), ' ');
  return replace_invalid_utf8(trim(tail));
}

}  // namespace

Program::Program(const BlackBox& box, const Space& space, int cores)
    : box_(box), command_(box.command, space), directory_(box.directory.value_or(".")) {
  const std::string& program = box.command.front();
  if (!std::filesystem::is_directory(directory_))
    throw OptionError("custom.directory", "there is no such folder");
  const bool is_path = program.find('/') != std::string::npos && program.find('{') == std::string::npos;
  if (is_path && ::access((directory_ / program).c_str(), X_OK) != 0) {
    throw OptionError(
        "custom.command",
        fmt::format("{} cannot be run from {} ({}); give the program and each argument as an item of its own",
                    quote(program), directory_.string(), std::strerror(errno)));
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!belongs_to_launcher(*variable)) environment_.emplace_back(*variable);
  }
  // PBS sets it to all of the job's cores.
  const char* const given = std::getenv("OMP_NUM_THREADS");
  const std::int64_t threads = given != nullptr ? parse_integer(given).value_or(cores) : cores;
  set_variable(environment_, "OMP_NUM_THREADS", std::to_string(std::min<std::int64_t>(threads, cores)));
}

bool Program::evaluate(Trial& trial, std::optional<int> gpu, const CancelFlag& cancel) const {
  ProcessRequest request{command_.arguments_for(trial.point), environment_, directory_, box_.timeout};
  set_variable(request.environment, "ATOLL_TRIAL", std::to_string(trial.index));
  if (gpu) set_variable(request.environment, "CUDA_VISIBLE_DEVICES", card_name(*gpu));
  const Stopwatch watch;
  const ProcessEnd end = run_process(request, cancel);
  trial.seconds = watch.seconds();
  if (end.kind == ProcessEnd::Kind::kExited && end.code == 0) {
    if (auto values = parse_values(last_line(end.output))) {
      trial.values = std::move(*values);
      return true;
    }
  }
  if (cancel.is_set() || (may_be_stopping(end) && is_cancelled_soon(cancel))) return false;
  const std::string words = last_words(end);
  trial.failure = cause_of_failure(end, box_.timeout) + (words.empty() ? "" : ": " + words);
  return true;
}

}  // namespace Atoll::custom
