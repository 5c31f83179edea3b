// A pass in progress, over the regions or over the whole tour. Every rank has one, and they agree.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/search.hpp"
#include "tsp/regions/partition.hpp"
#include "tsp/regions/region_solvers.hpp"

namespace Atoll::tsp {

struct PassOutcome {
  Cycle cycle;  // may be longer than before, if the pass was cut short
  std::int64_t evaluations = 0;
  std::vector<int> done = {};  // as in Pass
  double fraction_solved = 1;  // of the cities; the others were frozen or skipped
};

class PassRun {
 public:
  virtual ~PassRun() = default;

  // Collective. Works for a fraction of a second.
  virtual Advance advance() = 0;
  // The length that the tour would have now, or kForbidden unless that is known at no cost.
  virtual Cost length_so_far() const { return kForbidden; }
  // That tour, if its length is known.
  virtual Cycle tour_so_far() { return {}; }
  // After one early step, the seconds that the rest should take by this rank's clock. They may be a third
  // off.
  virtual std::optional<double> forecast() const { return std::nullopt; }
  // Whether it is a population whose best tour is nearly final.
  virtual bool is_in_last_stage() { return false; }
  // Collective. Stops the work, and returns nothing if none of it was done. No other call may follow.
  virtual std::optional<PassOutcome> finish() = 0;

  // What a checkpoint keeps. Loading must precede the first advance, and throws RunError for other bytes.
  virtual Bytes save() = 0;
  virtual void load(ByteView saved) = 0;
};

}  // namespace Atoll::tsp
