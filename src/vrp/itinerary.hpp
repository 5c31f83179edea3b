// Routes measured and checked on the user's own data, apart from the search and its units.
#pragma once

#include <string>
#include <vector>

#include "vrp/instance.hpp"

namespace Atoll::vrp {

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

// The rules that the routes break, in words. Their numbers must be those of customers.
std::vector<std::string> violations(const Instance& instance, const Legs& legs, const Routes& routes);

// The same for one route's load and times. Each follows the route's name.
std::vector<std::string> route_violations(const Instance& instance, const Legs& legs, const Route& route);

// The first few, with the number of the others.
std::string summarise(const std::vector<std::string>& violations);

}  // namespace Atoll::vrp
