// What the solvers of all problems share: a run's processors and clocks, and the steps around its loop.
//
// Each problem has two kinds of solve(). The installed one makes a Session for the call. The other takes a
// Session, for a client that loads data on the run's clock and keeps checkpoints, as the command line does,
// and resolves the automatic options in place.
#pragma once

#include <functional>

#include "engine/run_loop.hpp"
#include "engine/summary.hpp"

namespace Atoll {

// What lets a run outlast its process. All members are called on every rank.
class RunStore {
 public:
  virtual ~RunStore() = default;
  virtual bool is_resuming() const = 0;

  // Throws InputError if the run being resumed had other data.
  virtual void check_data(std::uint64_t fingerprint) const = 0;

  // Called once every rank has accepted the data and resolved the options, so that bad input destroys
  // nothing.
  virtual CheckpointPlan begin(std::uint64_t fingerprint) = 0;

  // Polled beside the observer's cancelled().
  virtual bool stop_requested() = 0;
};

struct RanksDisagree : InputError {
  RanksDisagree() : InputError("the ranks were given different data; give every rank the same") {}
};

// Serves one run. The options, the communicator, the observer and the store must outlive it.
class Session {
 public:
  // Collective. Chooses this rank's cores and GPUs by options that have passed their checks, and then starts
  // the clock of stop.seconds. `since_launch` is the clock of stop.walltime.
  Session(const CommonOptions& options, Observer& observer, Communicator& communicator,
          RunStore* store = nullptr, const Stopwatch& since_launch = {});

  Communicator& communicator() const { return communicator_; }
  Observer& observer() const { return observer_; }
  const Placement& placement() const { return placement_; }
  Context context() {
    return {communicator_, placement_, static_cast<std::uint64_t>(options_.seed), summary_.timing};
  }

  // Counts the time so far as start-up, which stop.seconds leaves out.
  void restart_clock();

  bool is_resuming() const { return store_ != nullptr && store_->is_resuming(); }

  // Collective, and the first step of a run. The fingerprint is of all data that shapes the result. Throws
  // InputError unless all ranks, and any earlier job, have the same.
  void check_data(std::uint64_t fingerprint);

  // Sets aside this much of stop.seconds, but at most half of it, for work after the search.
  void reserve(double seconds);
  // The stops, less what has been set aside.
  StopConditions stop_for_search() const;

  // Polled by work that prepares the search: whether this rank's clocks or a cancellation will end the run at
  // once. If so, the work is taken to end early. No later job could repeat that, so a new run saves no
  // checkpoint.
  bool interrupts_preparation();

  // Collective. Runs the search to its stop, and returns its best. `on_new_best` is as in RunPlan. The user's
  // values are `offset` more than the search's.
  Individual run(Search& search, const std::function<void(const Individual&)>& on_new_best = {},
                 double offset = 0);

  // The steps of run() around the run loop, for a loop of another kind. The first is collective, and marks
  // the end of loading.
  RunPlan begin();
  void end(Outcome outcome);

  // Once the run has ended.
  const CommonSummary& summary() const { return summary_; }

 private:
  // Stays true once it has been, whichever phase saw it first.
  bool cancelled();

  const CommonOptions& options_;

  Communicator& communicator_;
  Observer& observer_;
  RunStore* store_;
  Stopwatch since_launch_;
  std::uint64_t earlier_bytes_;
  Placement placement_;
  Stopwatch since_loading_;
  std::uint64_t fingerprint_ = 0;
  double reserved_seconds_ = 0;
  bool was_cancelled_ = false;
  bool preparation_interrupted_ = false;
  CommonSummary summary_;
};

// Collective. Runs `body` on the communicator, or on this process alone if that is null. If it throws on any
// rank it throws on all, and the communicator stays usable.
void run_collectively(Communicator* communicator, const std::function<void(Communicator&)>& body);

// Collective. The frame of an installed solve(): check(options), and then solve(options, session), whose
// result gets its `run`.
template <class AllOptions, class Check, class Solve>
auto solve_in_new_session(AllOptions options, Observer& observer, Communicator* communicator,
                          const Check& check, const Solve& solve) {
  std::invoke_result_t<Solve, AllOptions&, Session&> result;
  run_collectively(communicator, [&](Communicator& ranks) {
    check(options);
    Session session(options, observer, ranks);
    result = solve(options, session);
    result.run = {session.summary(), options};
  });
  return result;
}

}  // namespace Atoll
