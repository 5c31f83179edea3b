#include "engine/tasks/batch.hpp"

#include <fmt/core.h>

#include "cluster/in_order.hpp"
#include "engine/checks.hpp"
#include "support/hash.hpp"

namespace Atoll {
namespace {

// The history gains a row for each thousandth of the batch at most.
constexpr std::int64_t kMaxHistoryRows = 1000;
// Of one instance, so that sums cannot overflow.
constexpr std::int64_t kMaxEvaluations = std::int64_t{1} << 40;

// Over the instances solved so far.
struct Totals {
  std::int64_t solved = 0;
  std::int64_t evaluations = 0;
  double value = 0;
  std::uint64_t hash = 0;  // a sum, so that it does not depend on the order of solving

  void add(const SolutionFacts& solution) {
    if (solution.evaluations < 0 || solution.evaluations > kMaxEvaluations)
      throw RunError("a solution holds a count that no run reaches");
    ++solved;
    evaluations += solution.evaluations;
    value += solution.value;
    hash += solution.hash;
  }
};

class BatchLoop {
 public:
  BatchLoop(AnyBatch& batch, Session& session, SolutionStore& store)
      : batch_(batch),
        session_(session),
        communicator_(session.communicator()),
        timing_(session.context().timing),
        store_(store) {}

  void run() {
    refuse_if(session_.stop_for_search().evaluations.has_value(), "stop.evaluations",
              "a batch does not count them; use stop.generations");
    session_.check_data(check_instances());
    plan_ = session_.begin();
    open_store();

    batch_.rewind();
    WorkerThreads workers(workers_by_device(session_.placement()));
    Scheduler scheduler(
        communicator_, workers,
        {std::move(weights_), batch_.chunk_weights(),
         [this](const std::vector<std::int64_t>& indices) { return batch_.make_chunk(indices); }});
    StopWatcher watcher(plan_.stop, plan_.since_launch, plan_.cancelled);
    Stopwatch watch;
    while (stop_ == StopReason::kNone) {
      const Scheduler::Round round = scheduler.next_round(watcher.poll(elapsed_seconds(), 0));
      timing_.evaluate += watch.lap();
      stop_ = round.stop;
      record(round.results);
      const bool is_due = plan_.checkpoints && since_save_.seconds() >= plan_.checkpoints->interval_seconds;
      if (is_due || stop_ != StopReason::kNone) save_checkpoint();
      timing_.checkpoint += watch.lap();
    }
    session_.end({stored_progress(), stop_, {}, totals_.hash, resumed_from_});
  }

 private:
  // Before any time is spent on solving. Returns the batch's fingerprint.
  std::uint64_t check_instances() {
    Hash fingerprint;
    batch_.rewind();
    run_in_order<InstanceFacts>(
        session_.placement().threads, [this] { return batch_.check_next(); },
        [&](InstanceFacts facts) {
          fingerprint.add(facts.fingerprint);
          batch_.note_checked(facts.fingerprint);
          weights_.push_back(facts.weight);
          session_.observer().activity(fmt::format("checking instance {}", weights_.size()), std::nullopt);
        });
    progress_.instances = std::ssize(weights_);
    if (weights_.empty()) throw InputError("the batch has no instances");
    return fingerprint.value();
  }

  // Collective. Takes over what earlier jobs have solved.
  void open_store() {
    const CheckpointReader* const earlier = plan_.checkpoints ? plan_.checkpoints->resume_from : nullptr;
    if (earlier != nullptr) {
      const Progress& stored = earlier->header().progress;
      history_ = stored.history;
      earlier_seconds_ = stored.latest.seconds;
      saved_count_ = stored.latest.generation;
    }
    if (communicator_.is_root()) {
      store_.open(progress_.instances, earlier != nullptr, [&](const Solution& solution) {
        totals_.add(batch_.facts_of_solution(solution));
        weights_.at(solution.index) = 0;
      });
    }
    if (earlier != nullptr) weights_ = from_bytes<std::int32_t>(communicator_.broadcast(to_bytes(weights_)));
    record({});
    resumed_from_ = totals_.solved;
    if (saved_count_ > totals_.solved) {
      session_.observer().warn(
          fmt::format("the journal is damaged or gone, and has only {} of the {} instances that were solved; "
                      "the others are solved again",
                      totals_.solved, saved_count_.value_or(0)));
      std::erase_if(history_, [&](const GenerationSummary& row) { return row.generation > totals_.solved; });
    }
    // At once, since the store's solutions count only beside a checkpoint that says what they solve.
    save_checkpoint();
  }

  // Collective.
  void record(const std::vector<Bytes>& results) {
    std::vector<Solution> solutions;
    for (const Bytes& result : results)
      totals_.add(batch_.facts_of_solution(solutions.emplace_back(Solution::decode(result))));
    totals_ = ByteReader(communicator_.broadcast(ByteWriter().put(totals_).take())).get<Totals>();
    if (!solutions.empty()) store_.add(solutions);

    progress_.solved = totals_.solved;
    progress_.seconds = elapsed_seconds();
    progress_.mean = totals_.solved > 0 ? totals_.value / static_cast<double>(totals_.solved) : 0;
    const std::int64_t last_row = history_.empty() ? 0 : history_.back().generation;
    const std::int64_t step =
        stop_ == StopReason::kNone ? divide_up(progress_.instances, kMaxHistoryRows) : 1;
    if (totals_.solved >= last_row + step) history_.push_back(progress_.as_row());
    session_.observer().batch_progress(progress_);
  }

  // The checkpoint has no parts: it holds the settings and the history, and the store holds the solutions.
  void save_checkpoint() {
    since_save_.lap();
    if (!plan_.checkpoints || !communicator_.is_root() || saved_count_ == totals_.solved) return;
    store_.sync();
    const CheckpointPlan& checkpoints = *plan_.checkpoints;
    write_checkpoint_header({checkpoints.settings, checkpoints.fingerprint, 0, stored_progress(), timing_},
                            *checkpoints.sink);
    checkpoints.sink->commit();
    saved_count_ = totals_.solved;
  }

  Progress stored_progress() const {
    return {.latest = progress_.as_row(), .evaluations = totals_.evaluations, .history = history_};
  }
  double elapsed_seconds() const { return earlier_seconds_ + plan_.since_loading.seconds(); }

  AnyBatch& batch_;
  Session& session_;
  Communicator& communicator_;
  Timing& timing_;
  SolutionStore& store_;

  std::vector<std::int32_t> weights_;
  RunPlan plan_;
  StopReason stop_ = StopReason::kNone;
  Totals totals_;
  BatchProgress progress_;
  std::vector<GenerationSummary> history_;
  std::int64_t resumed_from_ = 0;
  double earlier_seconds_ = 0;
  std::optional<std::int64_t> saved_count_;
  Stopwatch since_save_;
};

}  // namespace

void run_batch(AnyBatch& batch, Session& session, SolutionStore& store) {
  BatchLoop(batch, session, store).run();
}

}  // namespace Atoll
