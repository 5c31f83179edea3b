#include "api/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/checks.hpp"

namespace Atoll {
namespace {

// Smaller islands lose their diversity within a few generations.
constexpr int kMinAutomaticIsland = 8;

std::string describe_placement(const Placement& placement, int ranks) {
  const std::string device = placement.on_gpu()
                                 ? fmt::format("{} GPU worker(s), {}", placement.total_workers,
                                               gpu::survey().devices[placement.gpus.front()].name)
                                 : "the CPU";
  return fmt::format("using {} ({}); {} rank(s), {} thread(s) in all", device, placement.reason, ranks,
                     placement.total_threads);
}

}  // namespace

Session::Session(const Options& options, Observer& observer, Communicator& communicator, RunStore* store,
                 const Stopwatch& since_launch)
    : communicator_(communicator),
      observer_(observer),
      store_(store),
      since_launch_(since_launch),
      earlier_bytes_(communicator.bytes_received()),
      placement_(
          place(communicator, {options.device, options.gpus, options.threads, options.gpus_per_node})) {
  check_run_can_end(options.stop);
  observer.note(describe_placement(placement_, communicator.size()));
  for (const std::string& warning : placement_.warnings) observer.warn(warning);
  restart_clock();
}

void Session::restart_clock() {
  start_up_seconds_ = since_launch_.seconds();
  since_loading_ = {};
}

bool Session::cancelled() const {
  was_cancelled_ = (store_ != nullptr && store_->stop_requested()) || observer_.cancelled() || was_cancelled_;
  return was_cancelled_;
}

bool Session::interrupts_preparation(const StopConditions& stop) {
  StopWatcher watcher(stop, since_launch_, [this] { return cancelled(); });
  preparation_interrupted_ |= watcher.poll(since_loading_.seconds(), 0) != StopReason::kNone;
  return preparation_interrupted_;
}

SearchResult Session::evolve(Options options, const Search& search) {
  check_data(search.fingerprint);
  if (search.default_stall && needs_default_stop(options.stop))
    resolve(options.stop.stall, *search.default_stall);
  check_common_options(options);  // again, now that the automatic values are known

  Timing timing;
  const Archipelago archipelago(options.islands.count.value(), options.ga.population.value_or(1),
                                communicator_.size(), communicator_.rank());
  const Context context{communicator_, placement_, archipelago, static_cast<std::uint64_t>(options.seed),
                        timing};
  const std::unique_ptr<Strategy> strategy = search.make_strategy(context);
  RunPlan plan = begin(options, search.fingerprint, timing);
  plan.may_converge = !search.default_stall;
  plan.on_new_best = search.on_new_best;
  const bool interrupted = communicator_.any(preparation_interrupted_);
  if (interrupted && !is_resuming()) plan.checkpoints.reset();
  Outcome outcome = Atoll::evolve(context, *strategy, plan);
  if (search.on_end) search.on_end(*strategy);
  Individual champion = std::exchange(outcome.champion, {});
  return {std::move(champion), summarise(std::move(options), std::move(outcome), timing)};
}

RunSummary Session::summarise(Options resolved, Outcome outcome, const Timing& timing) const {
  return {.options = std::move(resolved),
          .stopped_by = outcome.stopped_by,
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
          .timing = timing};
}

void Session::check_data(std::uint64_t fingerprint) const {
  const std::vector<std::uint64_t> by_rank = communicator_.all_gather_values(fingerprint);
  if (std::ranges::count(by_rank, fingerprint) != communicator_.size()) throw RanksDisagree();
  if (store_ != nullptr) store_->check_data(fingerprint);
}

RunPlan Session::begin(const Options& options, std::uint64_t fingerprint, Timing& timing) const {
  communicator_.barrier();  // throws if any rank has refused the input
  timing.start_up = start_up_seconds_;
  timing.load = since_loading_.seconds();

  RunPlan plan;
  plan.stop = options.stop;
  plan.migration = {options.islands.topology, options.islands.interval, options.islands.migrants};
  plan.since_launch = since_launch_;
  plan.since_loading = since_loading_;
  plan.cancelled = [this] { return cancelled(); };
  plan.on_progress = [this, stop = options.stop](const GenerationSummary& latest) {
    observer_.progress(latest, fraction_done(stop, latest));
  };
  if (store_ != nullptr) plan.checkpoints = store_->begin(options, fingerprint);
  return plan;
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

void check_run_can_end(const StopConditions& stop) {
  const bool has_other_stop = stop.generations || stop.seconds || stop.target || stop.stall || stop.walltime;
  if (stop.converged.value_or(true) || has_other_stop) return;
  throw OptionError("stop.converged",
                    "nothing else would end the run; add stop.seconds, stop.generations, stop.target, "
                    "stop.stall or stop.walltime");
}

bool needs_default_stop(const StopConditions& stop) {
  return !stop.generations && !stop.seconds && stop.converged.value_or(true);
}

void resolve_islands(Options& options, const Placement& placement, int per_worker) {
  const int workers = placement.total_workers;
  const int islands = options.islands.count.value_or(workers);
  const int population =
      resolve(options.ga.population, std::max(per_worker * workers, islands * kMinAutomaticIsland));
  resolve(options.islands.count, std::clamp(population / kMinAutomaticIsland, 1, workers));
}

BreedingSettings resolve_breeding(GaOptions& ga, int tournament_size) {
  return {ga.selection, resolve(ga.tournament, tournament_size), ga.elites};
}

}  // namespace Atoll
