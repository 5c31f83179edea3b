// A routing problem as its user states it: one depot, like vehicles, and customers with loads and windows.
// This header is installed, and so C++17.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "geo/places.hpp"
#include "vrp/options.hpp"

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
  LegRounding usual_rounding = LegRounding::kNone;  // unless the options give one
};

}  // namespace Atoll::vrp
