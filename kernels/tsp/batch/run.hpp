// A run of a batch: one population of one instance, from its first generation to convergence.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "kernels/common/cancel_flag.hpp"
#include "kernels/tsp/eax/graph.hpp"

namespace Atoll::tsp {

// A run of up to so many cities looks its costs up in a table, since it needs each of the few that matter
// many times.
inline constexpr int kMaxTabulatedCities = 256;

// When a run ends if it has not converged, as stop.generations and stop.stall say for a single run.
struct RunLimits {
  static constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::max();

  std::int64_t generations = kNone;
  std::int64_t stall = kNone;
};

// Follows a run's best length against its limits.
class RunProgress {
 public:
  RunProgress() = default;
  ATOLL_HD RunProgress(const RunLimits& limits, Cost initial_best) : limits_(limits), best_(initial_best) {}

  ATOLL_HD std::int64_t next_generation() const { return generation_ + 1; }
  ATOLL_HD bool is_at_limit() const {
    return generation_ >= limits_.generations || stalled_ >= limits_.stall;
  }

  ATOLL_HD void record_generation(Cost best) {
    ++generation_;
    stalled_ = best < best_ ? 0 : stalled_ + 1;
    best_ = best;  // EAX never loses its best tour
  }

 private:
  RunLimits limits_;
  Cost best_ = 0;
  std::int64_t generation_ = 0;
  std::int64_t stalled_ = 0;
};

// A view, whose arrays are the host's or a device's.
struct RunSpec {
  Graph graph;
  std::uint64_t seed = 0;
  int population = 0;
  int children = 0;
  double adoption = 0;
  RunLimits limits;
  const Cost* entropy = nullptr;  // as in Population
  // These are orders of the graph's cities, or null. A warm start is individual 0 from the beginning. An
  // immigrant takes that place when the stage admits it.
  const int* warm_start = nullptr;
  const int* immigrant = nullptr;

  // In proportion to the time that the run takes, roughly.
  double work() const { return static_cast<double>(graph.cities) * population; }
};

struct RunStatistics {
  Cost length = 0;
  std::int64_t evaluations = 0;
  bool complete = false;  // false if the run was cancelled, and then the rest means nothing
};

struct RunOutcome : RunStatistics {
  std::vector<int> order;  // of the graph's cities, in the best tour
};

// Evolves many runs at once. Every kind of pool finds the same tours.
class RunPool {
 public:
  virtual ~RunPool() = default;

  // Starts the runs in the order given, so the longest should come first. Their arrays are the host's.
  virtual std::vector<RunOutcome> evolve(const std::vector<RunSpec>& runs) = 0;
};

// These are for the current GPU, which must be current during every call too. The populations take at most
// `max_bytes`, unless one alone needs more.

// Gives each run a multiprocessor, which suits many small runs. None may have more than kMaxTabulatedCities.
std::unique_ptr<RunPool> make_gpu_run_pool(std::size_t max_bytes, const CancelFlag& cancel);
// Spreads the pairs of all runs over the device, so that a few large runs fill it.
std::unique_ptr<RunPool> make_lockstep_pool(std::size_t max_bytes, const CancelFlag& cancel);

}  // namespace Atoll::tsp
