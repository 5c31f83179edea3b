#include "run/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "api/checks.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "report/report.hpp"
#include "run/checkpoint_files.hpp"
#include "run/grace_period.hpp"
#include "run/results.hpp"

namespace Atoll {
namespace {

// What a message calls the run's data.
std::string data_keys(const Config& config) {
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (key.role == Role::kData && config.has(key.name)) names.push_back(key.name);
  }
  return names.empty() ? "the fitness function" : fmt::format("{}", fmt::join(names, ", "));
}

class Run : public RunStore {
 public:
  Run(Config config, Reuse reuse, Communicator& communicator, Observer& observer)
      : config_(std::move(config)),
        reuse_(reuse),
        communicator_(communicator),
        observer_(observer),
        path_(claim_folder()),
        checkpoint_files_(path_) {}

  JobEnd execute(const Job& job, const Stopwatch& since_launch) {
    Session session(checked_options(config_, job), observer_, communicator_, this, since_launch);
    save_standard_input();
    if (reuse_ == Reuse::kResume) {
      open_checkpoint();
      session.restart_clock();
    }
    JobOutput output = solve(job, session);
    if (communicator_.is_root()) publish(output);
    return {output.is_unfinished(), std::move(output.text)};
  }

  bool is_resuming() const override { return checkpoint_.has_value(); }

  void check_data(std::uint64_t fingerprint) const override {
    if (!checkpoint_ || checkpoint_->header().fingerprint == fingerprint) return;
    throw InputError(fmt::format(
        "the data in {} is not what the run being resumed had; restore it, or start again with --overwrite",
        data_keys(config_)));
  }

  CheckpointPlan begin(const Options& resolved, std::uint64_t fingerprint) override {
    config_.resolve(resolved);
    const std::string settings = config_.to_toml();
    mark_run_begun();
    if (folder_) begin_folder(*folder_, settings);
    return {.sink = &checkpoint_files_,
            .interval_seconds = config_.settings().checkpoint_seconds,
            .settings = settings,
            .fingerprint = fingerprint,
            .resume_from = checkpoint_ ? &*checkpoint_ : nullptr};
  }

  bool stop_requested() override { return folder_ && folder_->poll_stop_file(); }

 private:
  // Collective. Returns the folder's path.
  std::filesystem::path claim_folder() {
    if (reuse_ == Reuse::kResume && !config_.has("output")) {
      throw InputError("--resume needs to know the run's folder; add output=FOLDER");
    }
    if (communicator_.is_root()) {
      const RunFolder& folder = folder_.emplace(config_.settings().output, config_.text("problem"), reuse_);
      for (const auto& [key, input] : config_.inputs()) {
        if (!folder.would_replace(input)) continue;
        config_.reject(key,
                       "the run would replace this file; copy it elsewhere, or set output to another folder");
      }
    }
    return broadcast_path(folder_ ? folder_->path() : "");
  }

  // Collective. Only the root rank has standard input, and only once, so the run reads a copy in its folder.
  // config.toml then names that copy, which lets the run be repeated and resumed.
  void save_standard_input() {
    std::vector<std::string> keys;
    for (const auto& [key, input] : config_.inputs()) {
      if (is_standard_input(input)) keys.push_back(key);
    }
    if (keys.empty()) return;
    if (keys.size() > 1) config_.reject(keys[1], "standard input already holds " + keys[0] + "; name a file");
    config_.replace_standard_input(keys[0], broadcast_path(folder_ ? folder_->save_standard_input() : ""));
  }

  // Collective. Returns the root rank's path.
  std::filesystem::path broadcast_path(const std::filesystem::path& path) {
    const std::vector<char> letters = from_bytes<char>(communicator_.broadcast(to_bytes(path.native())));
    return {letters.begin(), letters.end()};
  }

  // Collective.
  void open_checkpoint() {
    checkpoint_ = CheckpointReader::open(
        communicator_, communicator_.is_root() ? checkpoint_files_.open_newest(observer_) : nullptr);
    if (!checkpoint_) return;
    const CheckpointHeader& header = checkpoint_->header();
    Config earlier;
    earlier.read_toml(header.settings, path_ / "checkpoint");
    config_.continue_from(earlier);
    observer_.note(fmt::format("resuming from generation {}", header.progress.latest.generation));
  }

  // Restates the solver's errors in terms of the config.
  JobOutput solve(const Job& job, Session& session) {
    try {
      return job.run(config_, checked_options(config_, job), session, path_);
    } catch (const OptionError& error) {
      config_.reject(error.option(), error.complaint());
    } catch (const RanksDisagree&) {
      throw InputError(
          fmt::format("the ranks read different data in {}; give every host the same", data_keys(config_)));
    } catch (const gpu::OutOfMemory& error) {
      throw RunError(std::string(error.what()) + "; lower ga.population");
    }
  }

  void begin_folder(RunFolder& folder, const std::string& settings) {
    if (reuse_ == Reuse::kResume && !checkpoint_) {
      if (const auto moved = folder.set_results_aside()) {
        observer_.warn("there is no checkpoint, so the run starts again; the earlier results are in " +
                       moved->string());
      }
    }
    folder.begin(settings);
  }

  void publish(JobOutput& output) {
    const RunSummary& run = output.summary;
    const std::string_view stopped_by = stopped_by_field(run.stopped_by, stop_requested());
    Json result = common_fields(config_.text("problem"), run, stopped_by);
    result.update(output.fields);
    write_history(path_ / "history.csv", run.history);
    write_json(path_ / "result.json", result);
    const RunReport report =
        run_report(read_run_files(path_, {.csv = "", .record = std::move(output.route)}));
    write_file(path_ / "report.html", report.page);
    if (!report.drawing.empty()) write_file(path_ / "route.svg", report.drawing);
    observer_.note(fmt::format("stopped by {} after {} {} and {:.2f} s; results are in {}{}", stopped_by,
                               run.generations, output.steps, run.seconds, path_.string(),
                               output.is_unfinished() ? "; --resume continues" : ""));
  }

  Config config_;
  Reuse reuse_;
  Communicator& communicator_;
  Observer& observer_;
  std::optional<RunFolder> folder_;  // on the root rank
  std::filesystem::path path_;
  CheckpointFiles checkpoint_files_;
  std::optional<CheckpointReader> checkpoint_;
};

}  // namespace

Options checked_options(const Config& config, const Job& job) {
  Options options = config.settings().options;
  try {
    job.check(config, options);
    check_run_can_end(options.stop);
    if (!gpu::is_built())
      refuse_gpus(options,
                  "this build has no CUDA support; load the CUDA Toolkit and build again, or use no GPUs");
  } catch (const OptionError& error) {
    config.reject(error.option(), error.complaint());
  }
  config.check_problem();
  return options;
}

JobEnd run_job(const Job& job, Config config, Reuse reuse, Communicator& communicator, Observer& observer,
               const Stopwatch& since_launch) {
  return Run(std::move(config), reuse, communicator, observer).execute(job, since_launch);
}

}  // namespace Atoll
