// How a caller follows and cancels a run. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace Atoll {

// One generation, with its values in the user's units.
struct GenerationSummary {
  std::int64_t generation = 0;
  double seconds = 0;
  double best = 0;
  double mean = 0;
  double diversity = 0;  // 0 when all individuals are alike, and about 1 when they are unrelated
};

// How far a batch has got.
struct BatchProgress {
  std::int64_t solved = 0;
  std::int64_t instances = 0;
  double seconds = 0;
  double mean = 0;  // of the solved instances' values

  double fraction() const { return static_cast<double>(solved) / static_cast<double>(instances); }
  // Histories have one kind of row, whose first column then counts the solved instances.
  GenerationSummary as_row() const { return {solved, seconds, mean, mean}; }
};

// Every member is called on the thread that called the solver, and by default ignores the event. An exception
// that one of them throws ends the run and reaches the caller. A `fraction` is how much is done, from 0 to 1,
// if that is known.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void note(const std::string& /*message*/) {}
  virtual void warn(const std::string& /*message*/) {}

  // Work outside evolution, such as fitting a starting model. May be called very often.
  virtual void activity(const std::string& /*what*/, std::optional<double> /*fraction*/) {}

  // Called for the latest generation. Generations that take under 0.2 s may be passed over.
  virtual void progress(const GenerationSummary& /*latest*/, std::optional<double> /*fraction*/) {}

  // The same for a batch.
  virtual void batch_progress(const BatchProgress& latest) { progress(latest.as_row(), latest.fraction()); }

  // Polled as often as progress() is called. Returning true ends the run with the best answer so far.
  virtual bool cancelled() { return false; }

  // An observer that ignores everything. It has no state, so any number of threads may share it.
  static Observer& none() {
    static Observer ignoring;
    return ignoring;
  }
};

}  // namespace Atoll
