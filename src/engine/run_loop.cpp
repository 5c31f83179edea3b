#include "engine/run_loop.hpp"

#include <algorithm>

namespace Atoll {
namespace {

// The least time between two calls of on_new_best, which may write a file.
constexpr double kPublishIntervalSeconds = 2;
// Where that takes long, the calls are this many times as far apart.
constexpr double kPublishIntervalFactor = 30;
// How long ranks may go without synchronising, and so how long a cancellation may wait. Open MPI 5 kills its
// ranks 0.25 s after it has signalled them.
constexpr double kMaxSyncIntervalSeconds = 0.05;

// What the clocks and the caller ask for. Ranks may disagree, so all follow the root rank, except that any
// rank may ask for a stop.
struct ControlFlags {
  StopReason stop = StopReason::kNone;
  bool save_checkpoint = false;
  bool publish_best = false;
};

// One generation: of this rank's parts before synchronising, and of all parts after.
struct GenerationStatistics {
  double seconds = 0;
  std::vector<SearchStatus> parts;
};

class RunLoop {
 public:
  RunLoop(const Context& context, Search& search, const RunPlan& plan)
      : context_(context),
        communicator_(context.communicator),
        search_(search),
        plan_(plan),
        watcher_(plan.stop, plan.since_launch, plan.cancelled) {}

  Outcome run() {
    bool initialised = true;
    if (plan_.checkpoints && plan_.checkpoints->resume_from != nullptr) {
      resume(*plan_.checkpoints->resume_from);
    } else {
      initialised = initialise();
    }
    const std::int64_t resumed_from = generation();
    while (stop_ == StopReason::kNone) {
      if (flags_.publish_best) publish_best();
      if (flags_.save_checkpoint) save_checkpoint();
      advance(generations_until_sync());
    }
    if (initialised) save_checkpoint();
    if (search_.cut_short()) add_to_progress(generation() + 1, synchronise({local_statistics()}).back());
    if (!belongs_in_history(generation())) progress_.history.push_back(progress_.latest);
    return {progress_, stop_, search_.best(), search_.hash(), resumed_from};
  }

 private:
  // Makes generation 0. Returns false if a stop left it incomplete.
  bool initialise() {
    const Stopwatch watch;
    const Timing before = context_.timing;
    StopReason interruption = StopReason::kNone;
    const bool complete = search_.initialise([&] {
      const StopReason mine = poll(elapsed_seconds()).stop;
      interruption = std::ranges::max(communicator_.all_gather_values(mine));
      return interruption != StopReason::kNone;
    });
    context_.timing = before;  // whatever its phases, all of that counts as initialisation
    context_.timing.init += watch.seconds();
    record(0, synchronise({local_statistics()}));
    if (!complete) stop_ = interruption;
    return complete;
  }

  void resume(CheckpointReader& checkpoint) {
    const Stopwatch watch;
    progress_ = checkpoint.header().progress;
    saved_generation_ = generation();
    earlier_jobs_seconds_ = progress_.latest.seconds;
    checkpoint.load(communicator_, search_);
    checkpoint_seconds_ = watch.seconds();  // loading is the first estimate of what saving takes
    context_.timing.checkpoint += checkpoint_seconds_;
    decide_stop(synchronise({local_statistics()}).back());
  }

  // Makes `count` generations, then synchronises once for all of them. A search that makes them piecemeal may
  // converge, and so is asked for one at a time.
  void advance(std::int64_t count) {
    const std::int64_t first = generation() + 1;
    std::vector<GenerationStatistics> statistics;
    for (std::int64_t next = first; next < first + count; ++next) {
      const Advance advanced = search_.advance(next, elapsed_seconds());
      if (advanced != Advance::kComplete) return record_partial(advanced);

      statistics.push_back(local_statistics());
    }
    record(first, synchronise(statistics));
  }

  // Synchronising seldom keeps a rank that falls behind for a moment from holding up the others. The interval
  // never passes a generation at which the run could stop, so it changes no result.
  std::int64_t generations_until_sync() const {
    if (search_.may_converge() || !(seconds_per_generation_ > 0)) return 1;
    const std::int64_t max_generations = generations_to_stop(plan_.stop, progress_);
    double max_seconds = kMaxSyncIntervalSeconds;
    if (plan_.checkpoints) max_seconds = std::min(max_seconds, plan_.checkpoints->interval_seconds);
    if (plan_.stop.seconds) {
      const double seconds_left = *plan_.stop.seconds - progress_.latest.seconds;
      max_seconds = std::min(max_seconds, seconds_left / 2);
    }
    const double affordable = max_seconds / seconds_per_generation_;
    return static_cast<std::int64_t>(std::clamp(affordable, 1.0, static_cast<double>(max_generations)));
  }

  // Only the root rank checks stop.seconds, so that the reading that ends a run is the one that it reports.
  ControlFlags poll(double run_seconds) {
    return {
        .stop = watcher_.poll(communicator_.is_root() ? run_seconds : 0, checkpoint_seconds_),
        .save_checkpoint = plan_.checkpoints && since_save_.seconds() >= plan_.checkpoints->interval_seconds,
        .publish_best = since_publish_.seconds() >= publish_interval()};
  }

  // The first call comes at once, unless it would take long.
  double publish_interval() const {
    const double spaced = kPublishIntervalFactor * publish_seconds_;
    if (spaced > kPublishIntervalSeconds) return spaced;
    return published_cost_ ? kPublishIntervalSeconds : 0;
  }

  GenerationStatistics local_statistics() { return {elapsed_seconds(), search_.status()}; }

  // Collective. Agrees on the control flags, and returns the given generations for all parts, with the root
  // rank's times.
  std::vector<GenerationStatistics> synchronise(const std::vector<GenerationStatistics>& local) {
    ByteWriter message;
    message.put(poll(local.back().seconds));
    for (const GenerationStatistics& statistics : local) {
      message.put(statistics.seconds).put_array(statistics.parts);
    }
    const std::vector<Bytes> by_rank = communicator_.all_gather(message.take());

    std::vector<GenerationStatistics> global(local.size());
    for (int rank = 0; rank < communicator_.size(); ++rank) {
      ByteReader reader(by_rank[rank]);
      const auto flags = reader.get<ControlFlags>();
      if (rank == 0) flags_ = flags;
      flags_.stop = std::max(flags_.stop, flags.stop);
      for (GenerationStatistics& statistics : global) {
        const auto seconds = reader.get<double>();
        if (rank == 0) statistics.seconds = seconds;
        std::ranges::copy(reader.get_array<SearchStatus>(), std::back_inserter(statistics.parts));
      }
    }
    return global;
  }

  void record(std::int64_t first, const std::vector<GenerationStatistics>& generations) {
    const double seconds = generations.back().seconds - progress_.latest.seconds;
    seconds_per_generation_ = seconds / static_cast<double>(generations.size());
    for (std::int64_t i = 0; i < std::ssize(generations); ++i) add_to_progress(first + i, generations[i]);
    plan_.on_progress(progress_.latest);
    decide_stop(generations.back());
  }

  // Work within a generation moves the clock, and may meet the target.
  void record_partial(Advance advanced) {
    if (advanced == Advance::kPartial) saved_generation_.reset();
    const GenerationStatistics statistics = synchronise({local_statistics()}).back();
    progress_.latest.seconds = statistics.seconds;
    GenerationSummary so_far = progress_.latest;
    const Cost best = std::ranges::min(statistics.parts, {}, &SearchStatus::best).best;
    so_far.best = static_cast<double>(best) * search_.unit();
    plan_.on_progress(so_far);
    stop_ = meets_target(plan_.stop, so_far.best, is_maximising()) ? StopReason::kTarget : flags_.stop;
  }

  void add_to_progress(std::int64_t number, const GenerationStatistics& statistics) {
    const std::vector<SearchStatus>& parts = statistics.parts;
    const Cost best = std::ranges::min(parts, {}, &SearchStatus::best).best;
    double total_cost = 0;
    double diversity = 0;
    int individuals = 0;
    for (const SearchStatus& part : parts) {
      total_cost += part.mean * part.individuals;
      individuals += part.individuals;
      diversity += part.diversity / static_cast<double>(parts.size());
      progress_.evaluations += part.evaluations;
    }
    progress_.latest = {.generation = number,
                        .seconds = statistics.seconds,
                        .best = static_cast<double>(best) * search_.unit(),
                        .mean = total_cost / individuals * search_.unit(),
                        .diversity = diversity};
    if (best < progress_.best_cost) {
      progress_.best_cost = best;
      progress_.best_generation = number;
    }
    if (belongs_in_history(number)) progress_.history.push_back(progress_.latest);
  }

  void decide_stop(const GenerationStatistics& latest) {
    const bool converged = std::ranges::all_of(latest.parts, &SearchStatus::converged);
    stop_ = std::max(flags_.stop, stop_by_progress(plan_.stop, progress_, is_maximising(), converged));
  }

  bool is_maximising() const { return search_.unit() < 0; }

  void publish_best() {
    if (!plan_.on_new_best) return;
    const Stopwatch watch;
    const Individual best = search_.best();
    if (communicator_.is_root() && published_cost_ != best.cost) {
      plan_.on_new_best(best);
      publish_seconds_ = watch.seconds();
    }
    published_cost_ = best.cost;
    since_publish_.lap();
  }

  // Saving a generation twice would push out the previous checkpoint, and look like progress to a job chain.
  void save_checkpoint() {
    if (!plan_.checkpoints || saved_generation_ == generation()) return;
    const Stopwatch watch;
    const CheckpointHeader header{.settings = plan_.checkpoints->settings,
                                  .fingerprint = plan_.checkpoints->fingerprint,
                                  .parts = search_.parts(),
                                  .progress = progress_,
                                  .timing = context_.timing};
    write_checkpoint(communicator_, search_, header, *plan_.checkpoints->sink);
    checkpoint_seconds_ = watch.seconds();
    context_.timing.checkpoint += checkpoint_seconds_;
    saved_generation_ = generation();
    since_save_.lap();
  }

  std::int64_t generation() const { return progress_.latest.generation; }
  double elapsed_seconds() const { return earlier_jobs_seconds_ + plan_.since_loading.seconds(); }

  const Context& context_;
  Communicator& communicator_;
  Search& search_;
  const RunPlan& plan_;
  StopWatcher watcher_;

  // The same on every rank.
  Progress progress_;
  ControlFlags flags_;
  StopReason stop_ = StopReason::kNone;
  double earlier_jobs_seconds_ = 0;
  double seconds_per_generation_ = 0;
  std::optional<std::int64_t> saved_generation_;
  std::optional<Cost> published_cost_;

  // By this rank's clock.
  double checkpoint_seconds_ = 0;                      // what the latest one took
  double publish_seconds_ = context_.timing.load / 2;  // likewise, guessed at first
  Stopwatch since_save_;
  Stopwatch since_publish_;
};

}  // namespace

Outcome run_search(const Context& context, Search& search, const RunPlan& plan) {
  return RunLoop(context, search, plan).run();
}

}  // namespace Atoll
