// The files of a solution: VRPLIB's, a line of a batch, a table of visits, and a map.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "kernels/vrp/legs.hpp"
#include "vrp/day.hpp"

namespace Atoll::vrp {

// To twelve digits, which hides the rounding of sums.
std::string cost_text(double cost);

// Lines of `Route #1: 3 1 2`, and then the cost.
std::string format_solution(const Routes& routes, double cost);

// Lines that do not begin with `Route` are passed over. Throws InputError for a number that is no customer's.
Routes parse_solution(std::string_view text, const std::filesystem::path& file, int customers);
Routes read_solution(const std::filesystem::path& file, const Instance& instance);
// The same for a day, where a route's number is its vehicle's, and a depot within it is a reload.
Routes parse_numbered_solution(std::string_view text, const std::filesystem::path& file, const Day& day);

// As in `3 1 0 2`, with a 0 between routes. Parsing throws InputError for a number that is no place's.
std::string format_routes_line(const Routes& routes);
Routes parse_routes_line(std::string_view line, int customers);

// GeoJSON's, of positions that have the longitude first.
std::string point_geometry(geo::Point position);
std::string line_geometry(std::span<const geo::Point> positions);

// For places on the globe: a line for each route, and a point for each place.
std::string format_geojson(const Instance& instance, const Legs& legs, const Routes& routes);

// As CSV, with each route's departure from the depot and its return.
std::string format_visits(const Instance& instance, const Legs& legs, const Routes& routes);

}  // namespace Atoll::vrp
