#include "custom/trials/trial_loop.hpp"

#include <fmt/core.h>

#include <numeric>

#include "custom/trials/evaluator.hpp"
#include "custom/trials/study.hpp"
#include "custom/trials/trial.hpp"
#include "engine/tasks/dispatcher.hpp"

namespace Atoll::custom {
namespace {

// A power cut loses the trials of this long. A kill loses none.
constexpr double kSyncSeconds = 1;
constexpr double kPublishSeconds = 2;

// What the root rank tells the others.
struct News {
  StopReason stop = StopReason::kNone;
  GenerationSummary latest;
  std::int64_t evaluations = 0;
};

class TrialLoop {
 public:
  TrialLoop(const BlackBox& box, const Space& space, const Options& options, Session& session,
            Journal* journal, const std::function<void(const BlackBoxAnswer&)>& on_new_best)
      : box_(box),
        space_(space),
        options_(options),
        session_(session),
        communicator_(session.communicator()),
        journal_(communicator_.is_root() ? journal : nullptr),
        on_new_best_(on_new_best),
        evaluator_(box, space, session.placement(),
                   communicator_.all(options.gpus.empty())
                       ? unshared_gpus(communicator_, session.placement().gpus)
                       : session.placement().gpus),
        plan_(session.begin()),
        watcher_(plan_.stop, plan_.since_launch, plan_.cancelled) {}

  Minimum run() {
    warn_of_idle_workers();
    if (communicator_.is_root()) begin_study();
    const Stopwatch watch;
    if (communicator_.size() == 1 && evaluator_.workers() == 1 && box_.command.empty()) {
      evaluate_here();
    } else {
      evaluate_on_workers();
    }
    session_.context().timing.evaluate += watch.seconds();
    if (communicator_.is_root()) end_study();
    evaluator_.rethrow();
    return share_result();
  }

 private:
  void warn_of_idle_workers() {
    const std::vector<int> by_rank = communicator_.all_gather_values(evaluator_.workers());
    const int workers = std::reduce(by_rank.begin(), by_rank.end());
    const int generation = options_.ga.population.value();
    if (2 * workers > 3 * generation) {
      session_.observer().warn(
          fmt::format("generations of {} cannot keep {} workers busy; with a population of {} the run would "
                      "end sooner, but learn "
                      "less from each evaluation",
                      generation, workers, workers + workers / 8));
    }
  }

  void begin_study() {
    const CheckpointReader* const earlier = plan_.checkpoints ? plan_.checkpoints->resume_from : nullptr;
    if (earlier != nullptr) earlier_ = earlier->header().progress;
    if (journal_ != nullptr) open_journal(earlier != nullptr);
    if (earlier != nullptr) {
      saved_ = earlier_.evaluations;
      session_.observer().note(fmt::format("the journal has {} evaluations", journalled_));
    }
    if (journalled_ < earlier_.evaluations) {
      session_.observer().warn(
          fmt::format("the journal is damaged or gone: {} evaluations had been made; the others "
                      "are made again",
                      earlier_.evaluations));
    }
    study_.emplace(box_, space_, options_, journal_);
    close_generations();
    resumed_from_ = study_->progress().latest.generation;
    // At once, since the journal counts only beside a checkpoint that says what it is of.
    save_checkpoint();
  }

  void open_journal(bool is_resuming) {
    journalled_ = 0;
    const std::int64_t open_trials = std::int64_t{Study::kOpenGenerations} * options_.ga.population.value();
    journal_->open(std::numeric_limits<std::int64_t>::max(), is_resuming, [&](const Solution& solution) {
      if (solution.index > journalled_ + open_trials || !space_.contains(decode(solution).point))
        throw RunError("a trial is not of this search");
      ++journalled_;
    });
  }

  // A lone worker needs no thread, and a Python function expects the caller's.
  void evaluate_here() {
    const CancelFlag never;
    while (news_.stop == StopReason::kNone) {
      news_.stop = poll();
      if (news_.stop != StopReason::kNone) break;
      evaluator_.evaluate(study().take(box_.vectorised != nullptr), never,
                          [&](Trial trial) { record(std::move(trial)); });
      close_generations();
    }
  }

  void evaluate_on_workers() {
    const auto make_chunk = [this](const std::vector<Bytes>& tasks) -> Chunk {
      return [this, tasks](Worker& worker, const Deliver& deliver) {
        evaluator_.evaluate(decode_all(tasks), worker.cancel_flag(),
                            [&](const Trial& trial) { deliver(encode(trial).encode()); });
      };
    };
    Dispatcher dispatcher(communicator_, std::vector<Placement>(evaluator_.workers()), make_chunk,
                          box_.vectorised != nullptr);
    do {
      const Dispatcher::Returns returns = dispatcher.collect([this] { return poll(); });
      if (communicator_.is_root()) {
        record_all(returns.results, /*is_stopping=*/returns.stop != StopReason::kNone);
        news_.stop = std::max(news_.stop, returns.stop);
        for (std::vector<Trial> trials;
             news_.stop == StopReason::kNone && !(trials = study().take(true)).empty();) {
          for (const Trial& trial : trials) dispatcher.add(encode(trial).encode());
        }
        if (news_.stop != StopReason::kNone) dispatcher.drop_waiting();
      }
      const std::int64_t known = news_.evaluations;
      news_ = ByteReader(dispatcher.hand_out(ByteWriter().put(news_).take())).get<News>();
      if (news_.evaluations != known) tell_observer();
    } while (news_.stop == StopReason::kNone);
    const std::vector<Bytes> last = dispatcher.finish();
    if (communicator_.is_root()) record_all(last, /*is_stopping=*/true);
  }

  static std::vector<Trial> decode_all(const std::vector<Bytes>& encoded) {
    std::vector<Trial> trials(encoded.size());
    std::ranges::transform(encoded, trials.begin(),
                           [](const Bytes& bytes) { return decode(Solution::decode(bytes)); });
    return trials;
  }

  // What stops the run may be what made a trial fail.
  void record_all(const std::vector<Bytes>& results, bool is_stopping) {
    for (Trial& trial : decode_all(results)) {
      if (!is_stopping || trial.failure.empty()) record(std::move(trial));
    }
    close_generations();
  }

  void record(Trial trial) {
    if (journal_ != nullptr) journal_->add({encode(trial)});
    ++journalled_;
    study().record(std::move(trial));
  }

  StopReason poll() {
    const StopReason outside = watcher_.poll(communicator_.is_root() ? elapsed_seconds() : 0, 0);
    return evaluator_.wants_stop() ? StopReason::kCancelled : outside;
  }

  void close_generations() {
    const std::int64_t before = news_.evaluations;
    while (study().close_generation(seconds_of_next_row())) ++closed_;
    const Progress& progress = study().progress();
    news_ = {std::max(news_.stop, study().is_hopeless() ? StopReason::kConverged : study().stop()),
             progress.latest, progress.evaluations};
    if (news_.evaluations != before) {
      tell_observer();
      publish_best();
    }
    if (journal_ != nullptr && synced_ != journalled_ && since_sync_.seconds() >= kSyncSeconds)
      sync_journal();
    if (plan_.checkpoints && since_save_.seconds() >= plan_.checkpoints->interval_seconds) save_checkpoint();
  }

  // A generation that is replayed keeps its time.
  double seconds_of_next_row() const {
    const auto row = std::ranges::lower_bound(earlier_.history, closed_, {}, &GenerationSummary::generation);
    return row != earlier_.history.end() ? row->seconds : elapsed_seconds();
  }

  void tell_observer() {
    std::optional<double> fraction = fraction_done(options_.stop, news_.latest);
    if (const auto& budget = options_.stop.evaluations)
      fraction = std::max(fraction.value_or(0),
                          static_cast<double>(news_.evaluations) / static_cast<double>(*budget));
    session_.observer().progress(news_.latest, fraction);
  }

  // A front is written only when the job ends, since it may be large.
  void publish_best() {
    const Standing& best = study().leaders().best();
    if (!on_new_best_ || box_.objectives > 1 || !(best < published_) ||
        since_publish_.seconds() < kPublishSeconds)
      return;
    on_new_best_(study().leaders().answer());
    published_ = best;
    since_publish_.lap();
  }

  void sync_journal() {
    journal_->sync();
    synced_ = journalled_;
    since_sync_.lap();
  }

  // It has no parts. One without a new trial would look like progress to a job chain.
  void save_checkpoint() {
    since_save_.lap();
    if (!plan_.checkpoints || journal_ == nullptr || saved_ == journalled_) return;
    sync_journal();
    Progress progress = study().progress();
    progress.latest.seconds = elapsed_seconds();
    progress.evaluations = journalled_;
    const CheckpointPlan& checkpoints = *plan_.checkpoints;
    write_checkpoint_header(
        {checkpoints.settings, checkpoints.fingerprint, 0, progress, session_.context().timing},
        *checkpoints.sink);
    checkpoints.sink->commit();
    saved_ = journalled_;
  }

  void end_study() {
    if (study().is_hopeless()) {
      // They would count against the objective once it has been mended.
      if (journal_ != nullptr) open_journal(/*is_resuming=*/false);
      save_checkpoint();
      throw RunError(
          fmt::format("the first {} evaluations have all failed (if few points can be evaluated, start from "
                      "one, or give inf for the others); of the first, {}",
                      study().progress().evaluations, study().leaders().answer().first_failure));
    }
    save_checkpoint();
    if (study().stop() == StopReason::kNone) study().cut_short();
  }

  Minimum share_result() {
    ByteWriter message;
    Minimum minimum;
    if (communicator_.is_root()) {
      const Progress& progress = study().progress();
      news_.evaluations = progress.evaluations;
      news_.latest.seconds = elapsed_seconds();
      message.put(news_).put(study().hash()).put(resumed_from_).put_array(progress.history);
      minimum = {study().leaders().answer(), study().constraints(), study().end()};
      if (communicator_.size() > 1) message.put_rest(pack(minimum.answer));
    }
    const Bytes shared = communicator_.broadcast(message.take());
    ByteReader reader(shared);
    const auto news = reader.get<News>();
    Outcome outcome{{.latest = news.latest, .evaluations = news.evaluations, .history = {}},
                    news.stop,
                    {},
                    reader.get<std::uint64_t>(),
                    reader.get<std::int64_t>()};
    outcome.progress.history = reader.get_array<GenerationSummary>();
    if (!communicator_.is_root()) minimum.answer = unpack(reader.get_rest());
    session_.end(std::move(outcome));
    return minimum;
  }

  Study& study() { return study_.value(); }
  double elapsed_seconds() const { return earlier_.latest.seconds + plan_.since_loading.seconds(); }

  const BlackBox& box_;
  const Space& space_;
  const Options& options_;
  Session& session_;
  Communicator& communicator_;
  Journal* journal_;
  const std::function<void(const BlackBoxAnswer&)>& on_new_best_;
  Evaluator evaluator_;
  RunPlan plan_;
  StopWatcher watcher_;
  News news_;

  // On the root rank.
  std::optional<Study> study_;
  Progress earlier_;  // as the checkpoint has it
  std::int64_t closed_ = 0;
  std::int64_t resumed_from_ = 0;
  std::int64_t journalled_ = 0;
  std::int64_t synced_ = 0;
  std::optional<std::int64_t> saved_;
  Standing published_;
  Stopwatch since_sync_;
  Stopwatch since_save_;
  Stopwatch since_publish_;
};

}  // namespace

Minimum run_trials(const BlackBox& box, const Space& space, const Options& options, Session& session,
                   Journal* journal, const std::function<void(const BlackBoxAnswer&)>& on_new_best) {
  return TrialLoop(box, space, options, session, journal, on_new_best).run();
}

}  // namespace Atoll::custom
