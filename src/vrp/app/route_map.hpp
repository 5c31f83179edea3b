// A map of routes, each with a colour, a direction and numbered stops as far as there is room.
#pragma once

#include <string>
#include <vector>

#include "app/report/chart.hpp"

namespace Atoll::vrp {

struct MapStop {
  Point position;  // on the globe, x is the longitude
  int number = 0;  // on its route; 0 for a depot
  std::string title = {};
};

struct MapRoute {
  std::string name;
  std::vector<MapStop> stops;
};

struct RouteMap {
  std::vector<MapRoute> routes;
  std::vector<MapStop> left_out = {};
  bool is_on_globe = false;

  // One that needs no style sheet. There must be a stop.
  std::string svg() const;
  // With the script that zooms it.
  std::string card() const;
};

// As CSS has it. White text can be read on it.
std::string route_colour(std::size_t index);

}  // namespace Atoll::vrp
