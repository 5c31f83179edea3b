#include "app/run/run.hpp"

#include <fmt/ranges.h>

#include "app/cli/signals.hpp"
#include "app/report/report.hpp"
#include "app/run/checkpoint_files.hpp"
#include "app/run/run_record.hpp"
#include "engine/tasks/journal.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "kernels/common/gpu.hpp"

namespace Atoll {
namespace {

// Those of the run that the config describes.
std::vector<std::string> result_files(const Mode& mode, const Config& config) {
  std::vector<std::string> names = mode.result_files();
  if (is_batch(config)) names.emplace_back(Journal::kFileName);
  return names;
}

// Those of the run that a folder holds, whatever its problem.
std::vector<std::string> earlier_result_files(const ProblemList& problems,
                                              const std::filesystem::path& folder) {
  try {
    Config earlier(problems.keys());
    earlier.read_toml(read_text(folder / kConfigFile, kAlwaysUtf8), folder / kConfigFile);
    return result_files(*problems.choose_mode(earlier), earlier);
  } catch (const InputError&) {
    return {};  // it holds none
  }
}

class Job : public RunStore {
 public:
  Job(const ProblemList& problems, Config config, Reuse reuse, Communicator& communicator, Observer& observer)
      : problems_(problems),
        config_(std::move(config)),
        mode_(problems.choose_mode(config_)),
        reuse_(reuse),
        communicator_(communicator),
        observer_(observer),
        path_(claim_folder()),
        checkpoint_files_(path_) {}

  JobEnd execute(const Stopwatch& since_launch) {
    configure(*mode_, config_);
    Session session(mode_->options(), observer_, communicator_, this, since_launch);
    if (save_standard_input()) configure(*mode_, config_);
    if (reuse_ == Reuse::kResume) {
      open_checkpoint();
      session.restart_clock();
    }
    // A checkpoint that does not say so is of data that was read without checks.
    resolve(mode_->options().checks, !is_resuming());
    Output output = solve(session);
    const StopReason stopped_by = session.summary().stopped_by;
    const bool is_unfinished =
        output.is_incomplete ||
        (is_batch(config_) ? stopped_by != StopReason::kConverged : is_interruption(stopped_by));
    if (communicator_.is_root()) publish(output, session.summary(), is_unfinished);
    return {is_unfinished, std::move(output.text), std::move(output.failure)};
  }

  bool is_resuming() const override { return checkpoint_.has_value(); }

  void check_data(std::uint64_t fingerprint) const override {
    if (!checkpoint_ || checkpoint_->header().fingerprint == fingerprint) return;
    throw InputError(fmt::format(
        "the data in {} is not what the run being resumed had; restore it, or start again with --overwrite",
        data_keys()));
  }

  CheckpointPlan begin(std::uint64_t fingerprint) override {
    Keys resolved = all_keys_of(*mode_);
    // The first job has settled those that shape the result.
    std::erase_if(resolved, [&](const Key& key) { return is_resuming() && key.role == Role::kAlgorithm; });
    config_.resolve(resolved);
    const std::string settings = config_.to_toml();
    mark_run_begun();
    if (folder_) begin_folder(*folder_, settings);
    return {.sink = &checkpoint_files_,
            .interval_seconds = config_.number("checkpoint.seconds"),
            .settings = settings,
            .fingerprint = fingerprint,
            .resume_from = checkpoint_ ? &*checkpoint_ : nullptr};
  }

  bool stop_requested() override { return folder_ && folder_->poll_stop_file(); }

 private:
  // What a message calls the run's data.
  std::string data_keys() const {
    std::vector<std::string> names;
    for (const Key& key : problems_.keys()) {
      if (key.role == Role::kData && config_.has(key.name)) names.push_back(key.name);
    }
    return names.empty() ? "the fitness function" : fmt::format("{}", fmt::join(names, ", "));
  }

  // Collective. Returns the folder's path.
  std::filesystem::path claim_folder() {
    if (reuse_ == Reuse::kResume && !config_.has("output")) {
      throw InputError("--resume needs to know the run's folder; add output=FOLDER");
    }
    if (communicator_.is_root()) {
      std::optional<std::filesystem::path> output;
      std::vector<std::string> results = result_files(*mode_, config_);
      if (config_.has("output"))
        std::ranges::move(earlier_result_files(problems_, output.emplace(config_.text("output"))),
                          std::back_inserter(results));
      const RunFolder& folder = folder_.emplace(output, config_.text("problem"), std::move(results), reuse_);
      for (const auto& [key, input] : config_.inputs()) {
        if (!folder.would_replace(input)) continue;
        config_.reject(key,
                       "the run would replace this file; copy it elsewhere, or set output to another folder");
      }
    }
    return broadcast_path(folder_ ? folder_->path() : "");
  }

  // Collective. Only the root rank has standard input, and only once, so the run reads a copy in its folder.
  // config.toml then names that copy, which lets the run be repeated and resumed. Returns whether there is
  // one.
  bool save_standard_input() {
    std::vector<std::string> keys;
    for (const auto& [key, input] : config_.inputs()) {
      if (is_standard_input(input)) keys.push_back(key);
    }
    if (keys.empty()) return false;
    if (keys.size() > 1) config_.reject(keys[1], "standard input already holds " + keys[0] + "; name a file");
    config_.replace_standard_input(keys[0], broadcast_path(folder_ ? folder_->save_standard_input() : ""));
    return true;
  }

  // Collective. Returns the root rank's path.
  std::filesystem::path broadcast_path(const std::filesystem::path& path) {
    return to_text(communicator_.broadcast(to_bytes(path.native())));
  }

  // Collective.
  void open_checkpoint() {
    checkpoint_ = CheckpointReader::open(
        communicator_, communicator_.is_root() ? checkpoint_files_.open_newest(observer_) : nullptr);
    if (!checkpoint_) return;
    const CheckpointHeader& header = checkpoint_->header();
    Config earlier(problems_.keys());
    earlier.read_toml(header.settings, path_ / "checkpoint");
    config_.continue_from(earlier);
    configure(*mode_, config_);
    mode_->migrate();
    observer_.note(fmt::format(
        fmt::runtime(is_batch(config_) ? "resuming with {} instances solved" : "resuming from generation {}"),
        header.progress.latest.generation));
  }

  // Restates the solver's errors in terms of the config.
  Output solve(Session& session) {
    try {
      return config_.explaining([&] { return mode_->run(config_, session, path_); });
    } catch (const RanksDisagree&) {
      throw InputError(
          fmt::format("the ranks read different data in {}; give every host the same", data_keys()));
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

  void publish(Output& output, const CommonSummary& run, bool is_unfinished) {
    const std::string_view stopped_by = run.stopped_by != StopReason::kCancelled ? name_of(run.stopped_by)
                                        : stop_requested()                       ? "stop-file"
                                                                                 : "signal";
    RunRecord record{path_,
                     config_,
                     folder_.value().config_text(),
                     mode_,
                     common_fields(config_.text("problem"), mode_->options(), run, stopped_by),
                     run.history};
    record.result.update(output.fields);
    write_run_record(record);
    write_file(path_ / "report.html", run_report(record, std::move(output.cards)));
    // The budget counts across resumes, so a resume alone would stop at once.
    const char* const advice = !is_unfinished ? ""
                               : run.stopped_by == StopReason::kSeconds && !output.is_incomplete
                                   ? "; --resume continues once stop.seconds is raised"
                                   : "; --resume continues";
    observer_.note(fmt::format("stopped by {} after {} {} and {:.2f} s; results are in {}{}", stopped_by,
                               run.generations, is_batch(config_) ? "instances" : "generations", run.seconds,
                               path_.string(), advice));
  }

  const ProblemList& problems_;
  Config config_;
  std::shared_ptr<Mode> mode_;
  Reuse reuse_;
  Communicator& communicator_;
  Observer& observer_;
  std::optional<RunFolder> folder_;  // on the root rank
  std::filesystem::path path_;
  CheckpointFiles checkpoint_files_;
  std::optional<CheckpointReader> checkpoint_;
};

}  // namespace

JobEnd run_job(const ProblemList& problems, Config config, Reuse reuse, Communicator& communicator,
               Observer& observer, const Stopwatch& since_launch) {
  return Job(problems, std::move(config), reuse, communicator, observer).execute(since_launch);
}

}  // namespace Atoll
