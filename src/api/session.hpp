// What the solvers of all problems share: a run's processors and clocks, and the steps around the run loop.
//
// Each problem has two overloads of solve(). The installed one makes a Session for the call. The other takes
// a Session, for a client that loads data on the run's clock and keeps checkpoints, as the command line does.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "api/run_summary.hpp"
#include "engine/generational.hpp"
#include "engine/run_loop.hpp"

namespace Atoll {

// What lets a run outlast its process. All members are called on every rank.
class RunStore {
 public:
  virtual ~RunStore() = default;

  virtual bool is_resuming() const = 0;

  // Throws InputError if the run being resumed had other data.
  virtual void check_data(std::uint64_t fingerprint) const = 0;

  // Called once every rank has accepted the data and the options, so that bad input destroys nothing.
  virtual CheckpointPlan begin(const Options& resolved, std::uint64_t fingerprint) = 0;

  // Polled beside the observer's cancelled().
  virtual bool stop_requested() = 0;
};

struct RanksDisagree : InputError {
  RanksDisagree() : InputError("the ranks were given different data; give every rank the same") {}
};

// A problem that is ready to evolve.
struct Search {
  // Of all data that shapes the result.
  std::uint64_t fingerprint = 0;
  // The stop.stall of a run with no budget. Unset if, and only if, the strategy can converge by itself.
  std::optional<std::int64_t> default_stall;
  std::function<std::unique_ptr<Strategy>(const Context&)> make_strategy;
  // As in RunPlan.
  std::function<void(const Individual&)> on_new_best;
  // If set, called on every rank once the run has stopped.
  std::function<void(Strategy&)> on_end;
};

struct SearchResult {
  Individual champion;
  RunSummary summary;
};

// Serves one run. The communicator, the observer and the store must outlive it.
class Session {
 public:
  // Collective. Chooses this rank's cores and GPUs by options that have passed their checks, and then starts
  // the clock of stop.seconds. `since_launch` is the clock of stop.walltime.
  Session(const Options& options, Observer& observer, Communicator& communicator, RunStore* store = nullptr,
          const Stopwatch& since_launch = {});

  Communicator& communicator() const { return communicator_; }
  Observer& observer() const { return observer_; }
  const Placement& placement() const { return placement_; }

  // Counts the time so far as start-up, which stop.seconds leaves out.
  void restart_clock();

  bool is_resuming() const { return store_ != nullptr && store_->is_resuming(); }

  // Polled by work that prepares the search: whether this rank's clocks or a cancellation will end the run at
  // once. If so, the work is taken to end early. No later job could repeat that, so a new run saves no
  // checkpoint.
  bool interrupts_preparation(const StopConditions& stop);

  // Collective. The number of islands must be resolved, and the population if the search has one.
  SearchResult evolve(Options options, const Search& search);

  // The steps of evolve() around the run loop, for a solver with a loop of its own. The first two are
  // collective. begin() marks the end of loading, and records the times so far.
  void check_data(std::uint64_t fingerprint) const;
  RunPlan begin(const Options& options, std::uint64_t fingerprint, Timing& timing) const;
  RunSummary summarise(Options resolved, Outcome outcome, const Timing& timing) const;

 private:
  // Stays true once it has been, whichever phase saw it first.
  bool cancelled() const;

  Communicator& communicator_;
  Observer& observer_;
  RunStore* store_;
  Stopwatch since_launch_;
  std::uint64_t earlier_bytes_;
  Placement placement_;
  double start_up_seconds_ = 0;
  Stopwatch since_loading_;
  mutable bool was_cancelled_ = false;
  bool preparation_interrupted_ = false;
};

// Collective. Runs `body` on the communicator, or on this process alone if that is null. If it throws on any
// rank it throws on all, and the communicator stays usable.
void run_collectively(Communicator* communicator, const std::function<void(Communicator&)>& body);

// Collective. Checks the options, and calls the data's solve() with a new Session.
template <class Result, class Data>
Result solve_collectively(const Data& data, const Options& options, void (*check)(const Options&),
                          Observer& observer, Communicator* communicator) {
  Result result;
  run_collectively(communicator, [&](Communicator& ranks) {
    check(options);
    Session session(options, observer, ranks);
    result = solve(data, options, session);
  });
  return result;
}

// Gives an automatic option its value. One that is set keeps its own. Returns the value in force.
template <class T>
T resolve(std::optional<T>& option, const std::type_identity_t<T>& automatic) {
  if (!option) option = automatic;
  return *option;
}

// Throws OptionError if nothing could end the run.
void check_run_can_end(const StopConditions& stop);

// Whether a run has no budget, and may end when it stops making progress.
bool needs_default_stop(const StopConditions& stop);

// Resolves islands.count to one for each worker, and ga.population to `per_worker` for each.
void resolve_islands(Options& options, const Placement& placement, int per_worker);

// Resolves ga.tournament.
BreedingSettings resolve_breeding(GaOptions& ga, int tournament_size);

}  // namespace Atoll
