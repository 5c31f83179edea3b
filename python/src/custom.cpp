// Users' own objectives.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <sys/prctl.h>

#include <csignal>

#include "app/run/run.hpp"
#include "custom/app/black_box_mode.hpp"
#include "python/src/calls.hpp"
#include "python/src/mpi4py.hpp"
#include "python/src/options.hpp"

namespace Atoll::python {
namespace {

// An atoll._objective.Objective. Any exception, from it or from the monitor, is appended to `errors` and
// cancels the run, so that the run is saved before Python raises the exception again.
class PythonObjective : public MonitorObserver {
 public:
  PythonObjective(nb::handle objective, nb::handle errors, nb::handle monitor)
      : MonitorObserver(monitor), objective_(objective), errors_(errors) {}

  BlackBox::Numbers evaluate(const BlackBox::Numbers& point) const {
    return call([&] { return nb::cast<BlackBox::Numbers>(objective_.attr("evaluate")(bytes_for(point))); });
  }

  std::vector<BlackBox::Numbers> evaluate_all(const std::vector<BlackBox::Numbers>& points) const {
    BlackBox::Numbers joined;
    for (const BlackBox::Numbers& point : points) joined.insert(joined.end(), point.begin(), point.end());
    return call([&] {
      return nb::cast<std::vector<BlackBox::Numbers>>(objective_.attr("evaluate")(bytes_for(joined)));
    });
  }

  void warn(const std::string& message) override {
    guard([&] { MonitorObserver::warn(message); });
  }
  void progress(const GenerationSummary& latest, std::optional<double> fraction) override {
    guard([&] { MonitorObserver::progress(latest, fraction); });
  }
  bool cancelled() override {
    bool is_cancelled = false;
    guard([&] { is_cancelled = MonitorObserver::cancelled(); });
    return is_cancelled || has_failed_;
  }

 private:
  static nb::bytearray bytes_for(const BlackBox::Numbers& numbers) {
    return nb::bytearray(numbers.data(), numbers.size() * sizeof(double));
  }

  template <class Work>
  std::invoke_result_t<Work> call(const Work& work) const {
    const nb::gil_scoped_acquire acquired;
    try {
      return work();
    } catch (const nb::python_error& error) {
      keep(error);
      throw CancelRun();
    }
  }

  template <class Work>
  void guard(const Work& work) {
    try {
      work();
    } catch (const nb::python_error& error) {
      const nb::gil_scoped_acquire acquired;
      keep(error);
      has_failed_ = true;
    }
  }

  // It runs no Python code, which a second Ctrl-C could interrupt.
  void keep(const nb::python_error& error) const { nb::borrow<nb::list>(errors_).append(error.value()); }

  nb::handle objective_;
  nb::handle errors_;
  bool has_failed_ = false;
};

BlackBoxResult solve_in_folder(custom::BlackBoxSettings& settings, const std::filesystem::path& folder,
                               Reuse reuse, Observer& observer, Communicator& communicator) {
  BlackBoxResult result;
  const auto keep = [&](const BlackBoxResult& found) { result = found; };
  const ProblemList problems(
      {{"custom", [&] { return make_black_box_mode(settings.box, custom::Caller::kPython, keep); }}});
  JobSettings job;
  job.output = folder;
  Config config(problems.keys());
  config.override_with(option_keys(settings.options) + black_box_keys(settings) + job_keys(job, {"custom"}));
  run_collectively(&communicator,
                   [&](Communicator& ranks) { run_job(problems, config, reuse, ranks, observer, {}); });
  return result;
}

nb::dict fields_of(const BlackBoxResult& result) {
  std::vector<double> points;
  std::vector<double> values;
  for (const Trial& trial : result.front) {
    points.insert(points.end(), trial.point.begin(), trial.point.end());
    values.insert(values.end(), trial.values.begin(), trial.values.end());
  }
  nb::dict fields;
  fields["point"] = to_numpy(result.best ? result.best->point : BlackBox::Numbers());
  fields["values"] = to_numpy(result.best ? result.best->values : BlackBox::Numbers());
  fields["feasible"] = result.is_feasible;
  fields["front_points"] = to_numpy(std::move(points));
  fields["front_values"] = to_numpy(std::move(values));
  fields["failures"] = result.failures;
  fields["run"] = run_fields(result.run);
  return fields;
}

nb::dict minimise(nb::handle objective, const nb::list& errors, bool is_vectorised, const nb::dict& keywords,
                  const std::optional<std::filesystem::path>& folder, bool resumes, bool overwrites,
                  nb::handle ranks, nb::handle monitor) {
  PythonObjective python(objective, errors, monitor);
  custom::BlackBoxSettings settings;
  set_keywords(keywords, option_keys(settings.options) + black_box_keys(settings));
  settings.options.door = Door::kPython;
  if (is_vectorised) {
    settings.box.vectorised = [&](const std::vector<BlackBox::Numbers>& points) {
      return python.evaluate_all(points);
    };
  } else if (settings.box.command.empty()) {
    settings.box.function = [&](const BlackBox::Numbers& point) { return python.evaluate(point); };
  }
  Communicator communicator = communicator_from(ranks);
  return fields_of(python.run([&](Observer& observer) {
    if (!folder) return solve(settings.box, settings.options, observer, &communicator);
    const Reuse reuse = resumes ? Reuse::kResume : overwrites ? Reuse::kOverwrite : Reuse::kRefuse;
    return solve_in_folder(settings, *folder, reuse, observer, communicator);
  }));
}

// Makes this process lead a group, all of which is killed when its parent ends.
void lead_mortal_group() {
  ::setpgid(0, 0);
  std::signal(SIGHUP, [](int /*signal*/) { ::kill(0, SIGKILL); });
  ::prctl(PR_SET_PDEATHSIG, SIGHUP);
}

}  // namespace

void bind_objectives(nb::module_& module) {
  using nb::arg;
  module.def("minimise", minimise, arg("objective").none(), arg("errors"), arg("vectorised"), arg("options"),
             arg("folder").none(), arg("resumes"), arg("overwrites"), arg("ranks").none(), arg("monitor"));
  module.def("lead_mortal_group", lead_mortal_group);
}

}  // namespace Atoll::python
