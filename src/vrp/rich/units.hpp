// The search's units for a day: as fine as its integers allow, and powers of ten, so that decimals are exact.
#pragma once

#include <map>

#include "kernels/vrp/rich/model.hpp"
#include "vrp/day.hpp"

namespace Atoll::vrp::rich {

// Each scale is the search's units in one of the user's.
struct Units {
  bool is_timed = false;  // whether a route can be late, or waiting can make it too long
  double origin = 0;      // the user's time at the search's 0
  // By the end of each lull that is shortened, all the user's time that has been left out up to there.
  std::map<double, double> skipped = {};
  double time = 1;
  double distance = 1;
  double toll = 1;
  double cost = 1;
  std::vector<double> loads = {};

  // In the user's units: by dimension all that there is to carry, and more than any one stop adds to a
  // route's cost.
  std::vector<double> total_loads = {};
  double dearest_stop = 0;
  Measure dearest_measure = Measure::kTravel;

  // These take the bounds of windows. The first is in the user's unit.
  double since_origin(double moment) const;
  // A time before which nothing may happen, and one after which it may not. A duration, and a limit on one.
  int opening(double moment) const;
  int closing(double moment) const;
  int duration(double length) const;
};

// `places` are those that the day uses.
Units units_for(const Day& day, const std::vector<int>& places);

// Of a route's total. It is rounded down.
Cost limit_in(double scale, double limit);

}  // namespace Atoll::vrp::rich
