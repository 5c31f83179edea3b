#include "app/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <sysexits.h>

#include <algorithm>

#include "app/results.hpp"
#include "io/output_file.hpp"
#include "report/report.hpp"

namespace Atoll {
namespace {

PlacementRequest placement_request(const Config& config) {
  const std::optional<std::string> device = config.find<std::string>("device");
  return {!device           ? DeviceChoice::kAuto
          : device == "gpu" ? DeviceChoice::kGpu
                            : DeviceChoice::kCpu,
          config.find<std::vector<int>>("gpus").value_or(std::vector<int>()),
          config.has("threads") ? config.count("threads") : 0};
}

std::string describe(const Communicator& communicator, const Placement& placement) {
  const std::string device = placement.on_gpu()
                                 ? fmt::format("{} GPU worker(s), {}", placement.total_workers,
                                               gpu::survey().devices[placement.gpus.front()].name)
                                 : "the CPU";
  return fmt::format("using {} ({}); {} rank(s), {} thread(s) in all", device, placement.reason,
                     communicator.size(), placement.total_threads);
}

Archipelago archipelago_of(const Config& config, const Communicator& communicator) {
  check_run_keys(config);  // now that the automatic values are known
  return {config.count("islands.count"), config.count("ga.population"), communicator.size(),
          communicator.rank()};
}

RunPlan plan_of(const Config& config) {
  RunPlan plan;
  plan.stop = {config.find<std::int64_t>("stop.generations"), config.find<double>("stop.seconds"),
               config.find<double>("stop.target"), config.find<std::int64_t>("stop.stall"),
               config.find<double>("stop.walltime")};
  const std::string& topology = config.text("islands.topology");
  plan.migration = {topology == "ring"   ? Topology::kRing
                    : topology == "full" ? Topology::kFull
                                         : Topology::kRandom,
                    config.integer("islands.interval"), config.count("islands.migrants")};
  plan.checkpoint_seconds = config.real("checkpoint.seconds");
  plan.settings = config.to_toml();
  return plan;
}

std::string data_keys(const Config& config) {
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (key.role == Role::kData && config.has(key.name)) names.push_back(key.name);
  }
  return names.empty() ? "the fitness function" : fmt::format("{}", fmt::join(names, ", "));
}

class Run {
 public:
  Run(Communicator& communicator, Config config)
      : communicator_(communicator), config_(std::move(config)), console_(communicator.is_root()) {}

  int execute(Reuse reuse, const JobFactory& make_job, const Stopwatch& since_launch) {
    claim_folder(reuse);
    const Placement placement = place(communicator_, placement_request(config_));
    console_.note(describe(communicator_, placement));
    for (const std::string& warning : placement.warnings) console_.warn(warning);
    if (reuse == Reuse::kResume) open_checkpoint();

    Timing timing{.start_up = since_launch.seconds()};
    const Stopwatch since_loading;
    const std::unique_ptr<Job> job = make_job({config_, communicator_, placement, console_});
    check_data(job->fingerprint());
    if (!config_.has("stop.generations") && !config_.has("stop.seconds") && job->default_stall() > 0) {
      config_.resolve("stop.stall", job->default_stall());
    }
    const Context context{communicator_, placement, archipelago_of(config_, communicator_),
                          static_cast<std::uint64_t>(config_.integer("seed")), timing};
    const std::unique_ptr<Strategy> strategy = job->make_strategy(context);
    communicator_.barrier();  // no rank has objected, so the folder may change
    timing.load = since_loading.seconds();

    RunPlan plan = plan_of(config_);
    plan.may_converge = job->default_stall() == 0;
    plan.folder = path_;
    plan.fingerprint = job->fingerprint();
    plan.job = since_launch;
    plan.run = since_loading;
    plan.show = [&](const Progress& progress) { console_.progress(progress, plan.stop); };
    plan.keep = [&](const Individual& best) { job->keep(best, path_); };
    if (folder_) begin_folder(reuse, plan.settings);
    const Outcome outcome = evolve(context, *strategy, plan, checkpoint_ ? &*checkpoint_ : nullptr);
    if (communicator_.is_root()) publish(*job, context, outcome);
    return is_interruption(outcome.stopped_by) ? EX_TEMPFAIL : 0;
  }

 private:
  void claim_folder(Reuse reuse) {
    if (reuse == Reuse::kResume && !config_.has("output")) {
      throw InputError("--resume needs to know the run's folder; add output=FOLDER");
    }
    if (communicator_.is_root()) {
      folder_.emplace(config_.find<std::string>("output"), config_.text("problem"), reuse);
      for (const std::string& key : config_.inputs()) {
        if (folder_->would_replace(config_.path(key))) {
          config_.reject(
              key, "the run would replace this file; copy it elsewhere, or set output to another folder");
        }
      }
    }
    const std::vector<char> name =
        from_bytes<char>(communicator_.broadcast(folder_ ? to_bytes(folder_->path().native()) : Bytes()));
    path_.assign(name.begin(), name.end());
  }

  void open_checkpoint() {
    std::vector<std::string> warnings;
    checkpoint_ = CheckpointReader::open(communicator_, path_, warnings);
    for (const std::string& warning : warnings) console_.warn(warning);
    if (!checkpoint_) return;
    Config earlier;
    earlier.read_toml(checkpoint_->header().settings, path_ / "checkpoint");
    config_.continue_from(earlier);
    console_.note(fmt::format("resuming from generation {}", checkpoint_->header().progress.now.generation));
  }

  void check_data(std::uint64_t fingerprint) {
    const std::vector<std::uint64_t> by_rank = communicator_.all_gather_values(fingerprint);
    if (std::ranges::count(by_rank, fingerprint) != communicator_.size()) {
      throw InputError(
          fmt::format("the ranks read different data in {}; give every host the same", data_keys(config_)));
    }
    if (checkpoint_ && checkpoint_->header().fingerprint != fingerprint) {
      throw InputError(
          fmt::format("the data in {} is not what the run being resumed had; restore it, or start "
                      "again with --overwrite",
                      data_keys(config_)));
    }
  }

  void begin_folder(Reuse reuse, const std::string& settings) {
    if (reuse == Reuse::kResume && !checkpoint_) {
      if (const auto moved = folder_->set_results_aside())
        console_.warn("there is no checkpoint, so the run starts again; the earlier results are in " +
                      moved->string());
    }
    folder_->begin(settings);
  }

  void publish(Job& job, const Context& context, const Outcome& outcome) {
    Json result = common_result(config_, context, outcome);
    const std::string summary = job.finish(outcome, path_, result);
    write_history(path_ / "history.csv", outcome.progress.history);
    write_json(path_ / "result.json", result);
    write_file(path_ / "report.html", run_report(read_run_files(path_)));
    console_.note(fmt::format("stopped by {} after {} generations and {:.2f} s; results are in {}{}",
                              name_of(outcome.stopped_by), outcome.progress.now.generation,
                              outcome.progress.now.seconds, path_.string(),
                              is_interruption(outcome.stopped_by) ? "; --resume continues" : ""));
    fmt::print("{}", summary);
  }

  Communicator& communicator_;
  Config config_;
  Console console_;
  std::optional<RunFolder> folder_;  // on the root rank
  std::filesystem::path path_;
  std::optional<CheckpointReader> checkpoint_;
};

}  // namespace

void check_run_keys(const Config& config) {
  if (config.find<std::string>("device") == "cpu" && config.has("gpus"))
    config.reject("gpus", "device is cpu; remove one of the two");
  if (config.has("ga.population") && config.has("islands.count") &&
      config.integer("ga.population") < 2 * config.integer("islands.count")) {
    config.reject("islands.count", fmt::format("each island needs two individuals and there are {} in all; "
                                               "lower it, or raise ga.population",
                                               config.integer("ga.population")));
  }
}

int run_job(Communicator& communicator, Config config, Reuse reuse, const JobFactory& make_job,
            const Stopwatch& since_launch) {
  try {
    return Run(communicator, std::move(config)).execute(reuse, make_job, since_launch);
  } catch (const gpu::OutOfMemory& error) {
    throw RunError(std::string(error.what()) + "; lower ga.population");
  }
}

}  // namespace Atoll
