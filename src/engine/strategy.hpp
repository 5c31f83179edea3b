// What the run loop drives: a way to evolve this rank's islands.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cluster/communicator.hpp"
#include "cluster/placement.hpp"
#include "engine/archipelago.hpp"
#include "engine/timing.hpp"
#include "kernels/common/portable.hpp"
#include "support/bytes.hpp"

namespace Atoll {

// What a run gives its strategy. It outlives the strategy.
struct Context {
  Communicator& communicator;
  const Placement& placement;
  Archipelago archipelago;
  std::uint64_t seed;
  Timing& timing;
};

struct Individual {
  Cost cost = 0;
  Bytes genome;
};

struct IslandStatistics {
  Cost best = 0;
  double mean = 0;
  double diversity = 0;          // 0 when all individuals are alike
  std::int64_t evaluations = 0;  // in the latest step, or in the initialisation
  bool converged = false;        // the run ends when every island is
};

// Collective: tells every rank alike whether the run has to end now.
using Interrupted = std::function<bool()>;

// What a moment's work on a generation has achieved. Every rank finds the same.
enum class Advance {
  kNone,     // nothing that a checkpoint would keep
  kPartial,  // a part, which a checkpoint keeps
  kComplete,
};

class Strategy {
 public:
  virtual ~Strategy() = default;

  // The user's value of one unit of cost; negative where the user maximises.
  virtual double unit() const = 0;

  // Makes generation 0. Collective. Returns false if it was interrupted; the islands then hold valid
  // individuals, but are neither evolved nor saved.
  virtual bool initialise(const Interrupted& interrupted) = 0;

  // Makes the given generation from the one before. Collective.
  virtual void step(std::int64_t generation) = 0;

  // The same in parts, for a strategy with long generations. The run loop calls this until the generation is
  // complete, and may save or stop in between. `seconds` is the run's time so far, by this rank's clock.
  virtual Advance advance(std::int64_t generation, double /*seconds*/) {
    step(generation);
    return Advance::kComplete;
  }
  // Ends an incomplete generation once the run has stopped and has been saved. Returns true if the parts that
  // were done now count as a generation. Collective.
  virtual bool cut_short() { return false; }

  // These are called on the rank that leads the island.
  virtual IslandStatistics report(int island) = 0;
  virtual std::vector<Individual> emigrants(int island, int count) = 0;
  // The island's answer to the problem. The run's answer is the one of least cost.
  virtual Individual champion(int island) = 0;
  virtual std::uint64_t hash(int island) = 0;
  // All that the island needs to go on, in a form that depends on neither ranks nor devices.
  virtual Bytes save(int island) = 0;

  // These are called on every rank that holds the island. Loading takes the place of initialising.
  virtual void immigrants(int island, const std::vector<Individual>& arrivals) = 0;
  virtual void load(int island, ByteView saved) = 0;

 protected:
  // The step of a strategy that overrides advance().
  void advance_to_the_end(std::int64_t generation) {
    while (advance(generation, 0) != Advance::kComplete) {
    }
  }
};

// Collective. The best of all islands' champions; of equals, that of the lowest island.
Individual overall_champion(const Context& context, Strategy& strategy);

}  // namespace Atoll
