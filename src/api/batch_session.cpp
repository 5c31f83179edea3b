#include "api/batch_session.hpp"

#include <fmt/core.h>

#include <utility>

#include "api/batch_task.hpp"
#include "api/checks.hpp"
#include "cluster/in_order.hpp"
#include "support/hash.hpp"
#include "tsp/batch/instances.hpp"

namespace Atoll {
namespace {

// The history gains a row for each thousandth of the batch at most.
constexpr std::int64_t kMaxHistoryRows = 1000;

// Over the instances solved so far.
struct Totals {
  std::int64_t solved = 0;
  std::int64_t evaluations = 0;
  double length = 0;
  std::uint64_t hash = 0;  // a sum, so that it does not depend on the order of solving

  void add(const tsp::Solution& solution) {
    ++solved;
    evaluations += solution.evaluations;
    length += solution.length;
    hash += Hash().add(solution.index).add(bytes_of(solution.tour)).value();
  }
};

class BatchRun {
 public:
  BatchRun(BatchSource& source, const Options& options, Session& session, SolutionStore& store)
      : source_(source),
        options_(options),
        session_(session),
        communicator_(session.communicator()),
        store_(store) {}

  RunSummary run() {
    const std::uint64_t fingerprint = survey();
    session_.check_data(fingerprint);
    plan_ = session_.begin(options_, fingerprint, timing_);
    open_store();

    source_.rewind();
    tsp::WorkerThreads workers(tsp::workers_by_device(session_.placement()));
    tsp::Scheduler scheduler(
        communicator_, workers,
        {std::move(weights_), tsp::instance_chunk_weights(session_.placement()),
         [this](const std::vector<std::int64_t>& indices) { return make_chunk(indices); }});
    StopWatcher watcher(plan_.stop, plan_.since_launch, plan_.cancelled);
    Stopwatch watch;
    while (outcome_.stopped_by == StopReason::kNone) {
      const tsp::Scheduler::Round round = scheduler.next_round(watcher.poll(elapsed_seconds(), 0));
      timing_.evaluate += watch.lap();
      outcome_.stopped_by = round.stop;
      record(round.messages);
      const bool due = plan_.checkpoints && since_save_.seconds() >= plan_.checkpoints->interval_seconds;
      if (due || round.stop != StopReason::kNone) save_checkpoint();
      timing_.checkpoint += watch.lap();
    }
    outcome_.population_hash = totals_.hash;
    return session_.summarise(options_, std::move(outcome_), timing_);
  }

 private:
  // Checks every instance, before any time is spent on solving. Returns the batch's fingerprint.
  std::uint64_t survey() {
    using Findings = std::pair<std::uint64_t, std::int32_t>;  // a fingerprint and a weight
    const auto next = [&]() -> std::function<Findings()> {
      BatchSource::Loader load = source_.next();
      if (!load) return {};
      return [this, load = std::move(load)] {
        const tsp::Task task = make_task(load(), options_, session_.placement());
        Hash hash;
        hash.add(task.instance.fingerprint()).add(task.open).add(task.start).add(task.end);
        return Findings(hash.add(bytes_of(task.warm_start)).value(), tsp::scheduling_weight(task.instance));
      };
    };
    Hash fingerprint;
    source_.rewind();
    run_in_order<Findings>(session_.placement().threads, next, [&](Findings findings) {
      fingerprint.add(findings.first);
      weights_.push_back(findings.second);
      session_.observer().activity(fmt::format("checking instance {}", weights_.size()), std::nullopt);
    });
    instances_ = std::ssize(weights_);
    if (instances_ == 0) throw InputError("the batch has no instances");
    return fingerprint.value();
  }

  // Collective. Takes over what earlier jobs have solved.
  void open_store() {
    const CheckpointReader* const earlier = plan_.checkpoints ? plan_.checkpoints->resume_from : nullptr;
    if (earlier != nullptr) {
      outcome_.progress = earlier->header().progress;
      earlier_seconds_ = outcome_.progress.latest.seconds;
      saved_count_ = outcome_.progress.latest.generation;
      timing_ = continued(earlier->header().timing, timing_);
    }
    if (communicator_.is_root()) {
      store_.open(instances_, earlier != nullptr, [&](const tsp::Solution& solution) {
        weights_.at(solution.index) = 0;
        totals_.add(solution);
      });
    }
    if (earlier != nullptr) weights_ = from_bytes<std::int32_t>(communicator_.broadcast(to_bytes(weights_)));
    record({});
    outcome_.resumed_from = totals_.solved;
    // At once, since the store's solutions count only beside a checkpoint that says what they solve.
    save_checkpoint();
  }

  tsp::PendingTask fetch(std::int64_t index) {
    BatchSource::Loader load;
    for (; fetched_ <= index; ++fetched_) load = source_.next();
    if (!load)
      throw InputError("the batch has lost instances since it was checked; leave its files unchanged");
    return {index,
            [this, load = std::move(load)] { return make_task(load(), options_, session_.placement()); }};
  }

  tsp::Chunk make_chunk(const std::vector<std::int64_t>& indices) {
    std::vector<tsp::PendingTask> tasks;
    tasks.reserve(indices.size());
    for (const std::int64_t index : indices) tasks.push_back(fetch(index));
    return tsp::chunk_of_instances(std::move(tasks));
  }

  // Collective.
  void record(const std::vector<Bytes>& messages) {
    std::vector<tsp::Solution> solutions;
    for (const Bytes& message : messages) {
      for (ByteReader reader(message); !reader.done();) solutions.push_back(tsp::get_solution(reader));
    }
    for (const tsp::Solution& solution : solutions) totals_.add(solution);
    totals_ = ByteReader(communicator_.broadcast(ByteWriter().put(totals_).take())).get<Totals>();
    if (!solutions.empty()) store_.add(solutions);

    Progress& progress = outcome_.progress;
    const auto solved = static_cast<double>(totals_.solved);
    const double mean = totals_.solved > 0 ? totals_.length / solved : 0;
    progress.latest = {
        .generation = totals_.solved, .seconds = elapsed_seconds(), .best = mean, .mean = mean};
    progress.evaluations = totals_.evaluations;
    const std::int64_t last_row = progress.history.empty() ? 0 : progress.history.back().generation;
    const std::int64_t step =
        outcome_.stopped_by == StopReason::kNone ? divide_up(instances_, kMaxHistoryRows) : 1;
    if (totals_.solved >= last_row + step) progress.history.push_back(progress.latest);
    session_.observer().activity(fmt::format("{:.1f} s  solved {} of {}  mean length {:.9g}",
                                             progress.latest.seconds, totals_.solved, instances_, mean),
                                 solved / static_cast<double>(instances_));
    session_.observer().progress(progress.latest, solved / static_cast<double>(instances_));
  }

  // The checkpoint has no islands: it holds the settings and the history, and the store holds the tours.
  void save_checkpoint() {
    since_save_.lap();
    if (!plan_.checkpoints || !communicator_.is_root() || saved_count_ == totals_.solved) return;
    store_.sync();
    const CheckpointPlan& checkpoints = *plan_.checkpoints;
    write_checkpoint_header({checkpoints.settings, checkpoints.fingerprint, 0, outcome_.progress, timing_},
                            *checkpoints.sink);
    checkpoints.sink->commit();
    saved_count_ = totals_.solved;
  }

  double elapsed_seconds() const { return earlier_seconds_ + plan_.since_loading.seconds(); }

  BatchSource& source_;
  const Options& options_;
  Session& session_;
  Communicator& communicator_;
  SolutionStore& store_;

  std::int64_t instances_ = 0;
  std::vector<std::int32_t> weights_;
  std::int64_t fetched_ = 0;  // how many instances the source has given in its second reading

  RunPlan plan_;
  Timing timing_;
  Outcome outcome_;
  Totals totals_;
  double earlier_seconds_ = 0;
  std::optional<std::int64_t> saved_count_;
  Stopwatch since_save_;
};

}  // namespace

RunSummary solve(BatchSource& source, const Options& options, Session& session, SolutionStore& store) {
  return BatchRun(source, options, session, store).run();
}

}  // namespace Atoll
