// The files that hold a tour, and what a run says of its bound.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "tsp/app/views.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

// The part of stop.seconds that is left for reading and the search, if the run is to end within a tenth of it
// and a second. That is all of it, unless the files are expected to take long.
double budget_before_writing(double budget, int cities, double reading_seconds);

// Writes best.tour.
void write_tour(const Itinerary& itinerary, const std::filesystem::path& folder);

// Writes route.csv, route.svg if there are coordinates and, for places on a sphere, route.geojson, and
// returns the route for the report. If Ctrl-C's grace period ends first, it returns nothing and leaves no
// file of an earlier route.
std::optional<RouteRecord> write_route(const Itinerary& itinerary, std::span<const ExtraColumn> extra,
                                       const std::filesystem::path& folder, int threads);

// A lower bound and its gap in words. Both are rounded away from the optimum, so that they stay true.
// A whole number in full, and any other to ten significant digits.
std::string bound_text(double lower_bound);

// "at most 0.83% above the optimum", or "proved optimal" for a gap of 0.
std::string gap_text(double gap);

}  // namespace Atoll::tsp
