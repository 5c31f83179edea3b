// A route for people and their maps.
#pragma once

#include <span>
#include <string>

#include "tsp/io/reader.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

// One row a stop, with the extra columns last; a closed route ends with its first city again. Headings are
// distinct, and no cell can become a spreadsheet's formula.
std::string route_csv(const Itinerary& itinerary, int threads = 1, std::span<const ExtraColumn> extra = {});

// The line and its stops. The cities must be on a sphere.
std::string route_geojson(const Itinerary& itinerary);

}  // namespace Atoll::tsp
