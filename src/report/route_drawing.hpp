// A route's geometry on the page, shared by the report's map and route.svg.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/run_record.hpp"

namespace Atoll {

// Places are integers on a grid of this side, so that a leg takes a few bytes.
inline constexpr double kGridSide = 50'000;

// Each visit's place on the grid, to scale, centred on the origin and with y running down the page. The route
// must have coordinates and a visit.
std::vector<Point> project_to_grid(const RouteRecord& route);

// SVG's viewBox round the places, with a margin.
std::string view_box(std::span<const Point> places);

// SVG's path data for a line through the places.
std::string path_data(std::span<const Point> places);

// A document of one unfilled path without styles or text, as plotters take it, sized to fit A4 or Letter.
std::string plain_svg(std::span<const Point> places, std::string_view path);

}  // namespace Atoll
