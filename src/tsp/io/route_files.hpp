// A route for people and their maps. The text is formatted on all threads, a few rows at a time.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "tsp/io/reader.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

// Takes a text piece by piece, on the calling thread. It may throw to end the writing.
using TextSink = std::function<void(std::string_view)>;

// One row a stop, with the extra columns last; a closed route ends with its first city again. Headings are
// distinct, and no cell can become a spreadsheet's formula.
void write_route_csv(const Itinerary& itinerary, std::span<const ExtraColumn> extra, int threads,
                     const TextSink& sink);

// The line and its stops. The cities must be on a sphere.
void write_route_geojson(const Itinerary& itinerary, int threads, const TextSink& sink);

// The city's name, or else its number from 1.
std::string city_name(const Instance& instance, int city);

// The point that is shown for each stop. Empty if the cities have no coordinates.
std::vector<Point> stop_places(const Itinerary& itinerary, int threads);

}  // namespace Atoll::tsp
