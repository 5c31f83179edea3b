// What the run loop drives. evolution/islands.hpp has the subtype for populations on islands.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cluster/communicator.hpp"
#include "cluster/placement.hpp"
#include "engine/summary.hpp"
#include "kernels/common/portable.hpp"
#include "support/bytes.hpp"

namespace Atoll {

// What a run gives its search. All that it refers to outlives the search.
struct Context {
  Communicator& communicator;
  const Placement& placement;
  std::uint64_t seed;
  Timing& timing;
};

struct Individual {
  Cost cost = 0;
  Bytes genome;
};

// Of one part of a search.
struct SearchStatus {
  Cost best = 0;
  double mean = 0;
  double diversity = 0;          // 0 when all individuals are alike
  std::int64_t evaluations = 0;  // in the latest generation
  bool converged = false;        // the run ends when every part is
  int individuals = 1;           // over which the mean is taken
};

// Collective: tells every rank alike whether the run has to end now.
using Interrupted = std::function<bool()>;

// What a moment's work on a generation has achieved. Every rank finds the same.
enum class Advance {
  kNone,     // nothing that a checkpoint would keep
  kPartial,  // some of it, which a checkpoint keeps
  kComplete,
};

// A search moves in generations: the steps that histories list and that stop.generations counts. Its state is
// in one or more parts, which depend on neither ranks nor devices. All members are collective, but for
// status() and those that are const.
class Search {
 public:
  virtual ~Search() = default;

  // The user's value of one unit of cost; negative where the user maximises.
  virtual double unit() const = 0;
  virtual int parts() const { return 1; }
  // If not, ranks need not synchronise after every generation.
  virtual bool may_converge() const { return true; }

  // Makes generation 0. Returns false if it was interrupted; the search then has a valid answer, but is
  // neither advanced nor saved.
  virtual bool initialise(const Interrupted& interrupted) = 0;

  // Works on the given generation. The run loop calls this until that is complete, and may save or stop in
  // between. `seconds` is the run's time so far, by this rank's clock.
  virtual Advance advance(std::int64_t generation, double seconds) = 0;

  // Ends an incomplete generation once the run has stopped and has been saved. Returns true if what was done
  // now counts as a generation.
  virtual bool cut_short() { return false; }

  // Of the parts for which this rank answers. Rank after rank, each part comes once, in order.
  virtual std::vector<SearchStatus> status() = 0;
  virtual Individual best() = 0;
  // Equal for two runs that took the same course.
  virtual std::uint64_t hash() = 0;

  // Only the root rank gets and gives the bytes. Loading the parts in order takes the place of initialising.
  virtual Bytes save(int part) = 0;
  virtual void load(int part, Bytes saved) = 0;
};

}  // namespace Atoll
