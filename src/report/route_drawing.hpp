// A route's geometry on the page, shared by the report's map and route.svg.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/chart.hpp"
#include "report/route_record.hpp"

namespace Atoll {

// Places are integers on a grid of this side, so that a leg takes a few bytes.
inline constexpr double kGridSide = 50'000;

// The places on the grid, to scale, centred on the origin and with y running down the page. On a globe, x is
// the longitude and y the latitude.
std::vector<GridPoint> project_to_grid(std::vector<Point> places, bool on_globe);

// SVG's viewBox round the places, with a margin.
std::string view_box(std::span<const GridPoint> places);

// SVG's path data for a line through the places.
std::string path_data(std::span<const GridPoint> places);

// A document of one unfilled path without styles or text, as plotters take it, sized to fit A4 or Letter.
std::string plain_svg(std::span<const GridPoint> places, std::string_view path);

}  // namespace Atoll
