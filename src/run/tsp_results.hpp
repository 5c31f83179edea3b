// The files that hold a tour.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "report/route_record.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll {

// Writes best.tour.
void write_tour(const tsp::Itinerary& itinerary, const std::filesystem::path& folder);

// Writes route.csv and, for places on a sphere, route.geojson, and returns the route for the report. If
// Ctrl-C's grace period ends first, it returns nothing and leaves no file of an earlier route.
std::optional<RouteRecord> write_route(const tsp::Itinerary& itinerary,
                                       std::span<const tsp::ExtraColumn> extra,
                                       const std::filesystem::path& folder, int threads);

}  // namespace Atoll
