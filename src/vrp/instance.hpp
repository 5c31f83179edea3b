// A routing problem as its user states it: one depot, like vehicles, and customers with loads and windows.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "geo/places.hpp"
#include "kernels/vrp/legs.hpp"

namespace Atoll::vrp {

inline constexpr int kDepot = 0;
inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Work must begin within the window. The depot's bounds each route, and it has no demand or service.
struct Stop {
  double demand = 0;
  double opens = 0;
  double closes = kUnlimited;
  double service = 0;
};

struct Instance {
  geo::Places places;
  std::vector<Stop> stops;  // by place
  double capacity = kUnlimited;
  std::optional<int> vehicles = {};
  LegRounding usual_rounding = LegRounding::kNone;  // of its kind of file

  // A view of the places. A matrix is never rounded.
  Legs legs(LegRounding rounding) const {
    return {places.metric(), places.norm == geo::Norm::kMatrix ? LegRounding::kNone : rounding};
  }
};

// The customers of one vehicle, in order and without the depot.
using Route = std::vector<int>;
using Routes = std::vector<Route>;

}  // namespace Atoll::vrp
