// The options of vehicle routing, as engine/options.hpp describes options. Installed, and so C++17.
#pragma once

#include <optional>
#include <vector>

#include "kernels/vrp/rounding.hpp"

namespace Atoll {
namespace vrp {

// The customers of one vehicle, in order and without the depot.
using Route = std::vector<int>;
using Routes = std::vector<Route>;

enum class Objective { kCost, kVehicles, kBalance };

}  // namespace vrp

struct VrpOptions {
  std::optional<vrp::LegRounding> rounding = {};
  std::optional<double> speed = {};
  vrp::Objective objective = vrp::Objective::kCost;
  std::optional<vrp::Routes> initial = {};

  // The schedule.
  std::optional<int> members = {};
  std::optional<int> trials = {};
  std::optional<int> width = {};
  std::optional<int> rounds = {};
  std::optional<double> temperature = {};
  std::optional<double> breeding = {};
  std::optional<int> cooling = {};  // if it stays empty, the clock cools
};

}  // namespace Atoll
