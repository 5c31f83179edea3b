#include "python/src/calls.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include "engine/stopping.hpp"

namespace Atoll::python {
namespace {

// Taking the GIL may mean waiting for another thread.
constexpr double kSignalCheckSeconds = 0.05;

}  // namespace

nb::str to_str(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

MonitorObserver::MonitorObserver(nb::handle monitor)
    : monitor_(monitor), wants_progress_(nb::cast<bool>(monitor.attr("wants_progress"))) {}

template <class Call>
void MonitorObserver::with_gil(const Call& call) {
  if (raised_) return;
  const nb::gil_scoped_acquire acquired;
  try {
    call();
  } catch (const nb::python_error&) {
    raised_ = std::current_exception();
  }
}

void MonitorObserver::rethrow_any() const {
  if (raised_) std::rethrow_exception(raised_);
}

void MonitorObserver::note(const std::string& message) {
  with_gil([&] { monitor_.attr("note")(to_str(message)); });
}

void MonitorObserver::warn(const std::string& message) {
  with_gil([&] { monitor_.attr("warn")(to_str(message)); });
}

void MonitorObserver::progress(const GenerationSummary& latest, std::optional<double> fraction) {
  if (!wants_progress_ || was_stopped_) return;
  with_gil([&] {
    was_stopped_ = nb::cast<bool>(monitor_.attr("progress")(latest.generation, latest.seconds, latest.best,
                                                            latest.mean, latest.diversity, fraction));
  });
}

bool MonitorObserver::cancelled() {
  if (since_signal_check_.seconds() >= kSignalCheckSeconds) {
    with_gil([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
    since_signal_check_ = {};
  }
  return was_stopped_ || raised_;
}

nb::dict run_fields(const RunSummary& run) {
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
