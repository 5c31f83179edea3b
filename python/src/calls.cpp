#include "python/src/calls.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "engine/stopping.hpp"

namespace Atoll::python {
namespace {

// Taking the GIL may mean waiting for another thread.
constexpr double kSignalCheckSeconds = 0.05;

std::atomic<int> calls_without_gil = 0;
std::atomic<std::thread::id> exiting_thread;

bool is_exiting_elsewhere() {
  const std::thread::id exiting = exiting_thread;
  return exiting != std::thread::id() && exiting != std::this_thread::get_id();
}

}  // namespace

WithoutGil::WithoutGil() {
  const bool is_too_late = is_exiting_elsewhere();
  if (!is_too_late) ++calls_without_gil;
  state_ = PyEval_SaveThread();
  if (is_too_late) {
    for (;;) pause();
  }
}

WithoutGil::~WithoutGil() {
  PyEval_RestoreThread(state_);
  --calls_without_gil;
}

void end_calls() {
  exiting_thread = std::this_thread::get_id();
  const nb::gil_scoped_release released;
  while (calls_without_gil > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void forget_calls() { calls_without_gil = 0; }

nb::str to_str(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

MonitorObserver::MonitorObserver(nb::handle monitor)
    : monitor_(monitor), wants_progress_(nb::cast<bool>(monitor.attr("wants_progress"))) {}

void MonitorObserver::note(const std::string& message) {
  const nb::gil_scoped_acquire acquired;
  monitor_.attr("note")(to_str(message));
}

void MonitorObserver::warn(const std::string& message) {
  const nb::gil_scoped_acquire acquired;
  monitor_.attr("warn")(to_str(message));
}

void MonitorObserver::activity(const std::string& /*what*/, std::optional<double> /*fraction*/) {
  check_signals();
}

void MonitorObserver::progress(const GenerationSummary& latest, std::optional<double> fraction) {
  if (!wants_progress_ || was_stopped_ || is_exiting_elsewhere()) return;
  const nb::gil_scoped_acquire acquired;
  was_stopped_ = nb::cast<bool>(monitor_.attr("progress")(latest.generation, latest.seconds, latest.best,
                                                          latest.mean, latest.diversity, fraction));
}

bool MonitorObserver::cancelled() {
  check_signals();
  return was_stopped_ || is_exiting_elsewhere();
}

void MonitorObserver::check_signals() {
  if (since_signal_check_.seconds() < kSignalCheckSeconds) return;
  const nb::gil_scoped_acquire acquired;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  since_signal_check_ = {};
}

nb::dict run_fields(const CommonSummary& run) {
  nb::dict fields;
  fields["stopped_by"] = name_of(run.stopped_by);
  fields["generations"] = run.generations;
  fields["evaluations"] = run.evaluations;
  fields["seconds"] = run.seconds;
  fields["device"] = run.device == DeviceKind::kGpu ? "gpu" : "cpu";
  fields["threads"] = run.threads;
  return fields;
}

}  // namespace Atoll::python
