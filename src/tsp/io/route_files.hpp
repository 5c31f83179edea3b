// A route for people and their maps.
#pragma once

#include <string>

#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

// One row a stop; a closed route ends with its first city again. No cell can become a spreadsheet's formula.
std::string route_csv(const Itinerary& itinerary, int threads = 1);

// The line and its stops. The cities must be on a sphere.
std::string route_geojson(const Itinerary& itinerary);

}  // namespace Atoll::tsp
