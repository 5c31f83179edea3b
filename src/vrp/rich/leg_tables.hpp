// The search's tables of the legs between all places that a day uses.
#pragma once

#include "support/data_checks.hpp"
#include "vrp/rich/units.hpp"

namespace Atoll::vrp::rich {

struct LegTables {
  std::vector<int> legs;
  std::vector<Profile> profiles;
  double usual_guide = 0;  // the mean leg from a place to the nearest other
};

// Of the model's measures, with one more place that is none. Tables that are equal are held once. Throws
// InputError if they would not fit in memory, or if short legs are lost in the units.
LegTables tabulate_legs(const Day& day, const std::vector<int>& places, const Units& units,
                        const Model& model, const DataChecks& checks, int threads);

}  // namespace Atoll::vrp::rich
