#include "engine/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "kernels/common/gpu.hpp"

namespace Atoll {
namespace {

std::string describe_placement(const Placement& placement, int ranks) {
  const std::string device = placement.on_gpu()
                                 ? fmt::format("{} GPU worker(s), {}", placement.total_workers,
                                               gpu::survey().devices[placement.gpus.front()].name)
                                 : "the CPU";
  return fmt::format("using {} ({}); {} rank(s), {} thread(s) in all", device, placement.reason, ranks,
                     placement.total_threads);
}

// A context of this process would take memory from the programs that use a card, or lock them out.
GpuRuntime gpu_runtime_for(const CommonOptions& options) {
  GpuRuntime runtime;
  if (options.lends_gpus) runtime.open = [](int /*device*/) { return std::string(); };
  return runtime;
}

}  // namespace

Session::Session(const CommonOptions& options, Observer& observer, Communicator& communicator,
                 RunStore* store, const Stopwatch& since_launch)
    : options_(options),
      communicator_(communicator),
      observer_(observer),
      store_(store),
      since_launch_(since_launch),
      earlier_bytes_(communicator.bytes_received()),
      placement_(place(communicator, {options.device, options.gpus, options.threads, options.gpus_per_node},
                       gpu_runtime_for(options))) {
  observer.note(describe_placement(placement_, communicator.size()));
  for (const std::string& warning : placement_.warnings) observer.warn(warning);
  restart_clock();
}

void Session::restart_clock() {
  summary_.timing.start_up = since_launch_.seconds();
  since_loading_ = {};
}

void Session::check_data(std::uint64_t fingerprint) {
  const std::vector<std::uint64_t> by_rank = communicator_.all_gather_values(fingerprint);
  if (std::ranges::count(by_rank, fingerprint) != communicator_.size()) throw RanksDisagree();
  if (store_ != nullptr) store_->check_data(fingerprint);
  fingerprint_ = fingerprint;
}

bool Session::cancelled() {
  was_cancelled_ = (store_ != nullptr && store_->stop_requested()) || observer_.cancelled() || was_cancelled_;
  return was_cancelled_;
}

void Session::reserve(double seconds) { reserved_seconds_ = seconds; }

StopConditions Session::stop_for_search() const {
  StopConditions stop = options_.stop;
  if (stop.seconds) *stop.seconds -= std::min(reserved_seconds_, *stop.seconds / 2);
  return stop;
}

bool Session::interrupts_preparation() {
  const StopConditions stop = stop_for_search();
  StopWatcher watcher(stop, since_launch_, [this] { return cancelled(); });
  preparation_interrupted_ |= watcher.poll(since_loading_.seconds(), 0) != StopReason::kNone;
  return preparation_interrupted_;
}

Individual Session::run(Search& search, const std::function<void(const Individual&)>& on_new_best,
                        double offset) {
  const auto for_user = [offset](GenerationSummary generation) {
    generation.best += offset;
    generation.mean += offset;
    return generation;
  };
  RunPlan plan = begin();
  if (plan.stop.target) *plan.stop.target -= offset;
  plan.on_new_best = on_new_best;
  plan.on_progress = [&](const GenerationSummary& latest) {
    observer_.progress(for_user(latest), fraction_done(options_.stop, latest));
  };
  if (communicator_.any(preparation_interrupted_) && !is_resuming()) plan.checkpoints.reset();

  Outcome outcome = run_search(context(), search, plan);
  std::ranges::transform(outcome.progress.history, outcome.progress.history.begin(), for_user);
  Individual best = std::exchange(outcome.best, {});
  end(std::move(outcome));
  return best;
}

RunPlan Session::begin() {
  communicator_.barrier();  // throws if any rank has refused the input
  summary_.timing.load = since_loading_.seconds();
  RunPlan plan;
  plan.stop = stop_for_search();
  plan.since_launch = since_launch_;
  plan.since_loading = since_loading_;
  plan.cancelled = [this] { return cancelled(); };
  if (store_ != nullptr) plan.checkpoints = store_->begin(fingerprint_);
  if (plan.checkpoints && plan.checkpoints->resume_from != nullptr) {
    const Timing of_job = std::exchange(summary_.timing, plan.checkpoints->resume_from->header().timing);
    summary_.timing.start_up += of_job.start_up;
    summary_.timing.load += of_job.load;
  }
  return plan;
}

void Session::end(Outcome outcome) {
  summary_ = {.stopped_by = outcome.stopped_by,
              .generations = outcome.progress.latest.generation,
              .evaluations = outcome.progress.evaluations,
              .resumed_from = outcome.resumed_from,
              .seconds = outcome.progress.latest.seconds,
              .population_hash = outcome.population_hash,
              .history = std::move(outcome.progress.history),
              .device = placement_.on_gpu() ? DeviceKind::kGpu : DeviceKind::kCpu,
              .ranks = communicator_.size(),
              .threads = placement_.total_threads,
              .gpu_workers = placement_.on_gpu() ? placement_.total_workers : 0,
              .bytes_received = communicator_.bytes_received() - earlier_bytes_,
              .timing = summary_.timing};
}

void run_collectively(Communicator* communicator, const std::function<void(Communicator&)>& body) {
  Communicator alone;
  Communicator& ranks = communicator != nullptr ? *communicator : alone;
  try {
    body(ranks);
    ranks.barrier();  // where the others learn of a late failure
  } catch (const JobFailure& elsewhere) {
    if (elsewhere.kind == FailureKind::kInput) throw InputError(elsewhere.what());
    throw RunError(elsewhere.what());
  } catch (const TransportError&) {
    throw;
  } catch (const std::exception& error) {
    ranks.fail(error);
    throw;
  } catch (...) {
    ranks.fail(RunError("an observer or a fitness function threw an exception"));
    throw;
  }
}

}  // namespace Atoll
