// Routes measured and checked on the user's own data, apart from the search and its units.
#pragma once

#include <string>
#include <vector>

#include "kernels/vrp/legs.hpp"
#include "vrp/instance.hpp"

namespace Atoll::vrp {

// A view of the instance's places, with its usual rounding unless one is given. A matrix is never rounded.
Legs legs_of(const Instance& instance, const VrpOptions& options);

// Whether any window closes.
bool has_windows(const Instance& instance);

struct Visit {
  int place;
  double leg;  // that leads here
  double arrival;
  double begins;
  double load;  // on leaving; a vehicle sets out with all that it delivers
};

// From the depot and back to it, each as early as can be.
std::vector<Visit> visits_of(const Instance& instance, const Legs& legs, const Route& route);

double cost_of(const Legs& legs, const Routes& routes);

// The rules that the routes break, in words.
std::vector<std::string> violations(const Instance& instance, const Legs& legs, const Routes& routes);

// The same for one route's load, roads and times. Each follows the route's name.
std::vector<std::string> route_violations(const Instance& instance, const Legs& legs, const Route& route);

// The first few, with the number of the others.
std::string summarise(const std::vector<std::string>& violations);

}  // namespace Atoll::vrp
