// The files that hold a tour.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "report/route_record.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll {

// The part of stop.seconds that is left for reading and the search, if the run is to end within a tenth of it
// and a second. That is all of it, unless the files are expected to take long.
double budget_before_writing(double budget, int cities, double reading_seconds);

// Writes best.tour.
void write_tour(const tsp::Itinerary& itinerary, const std::filesystem::path& folder);

// Writes route.csv and, for places on a sphere, route.geojson, and returns the route for the report. If
// Ctrl-C's grace period ends first, it returns nothing and leaves no file of an earlier route.
std::optional<RouteRecord> write_route(const tsp::Itinerary& itinerary,
                                       std::span<const tsp::ExtraColumn> extra,
                                       const std::filesystem::path& folder, int threads);

}  // namespace Atoll
