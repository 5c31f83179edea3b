// Lines through places, as the geometry of a page or of a drawing.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/report/chart.hpp"

namespace Atoll {

// Places are integers on a grid of this side, so that a leg takes a few bytes.
inline constexpr double kGridSide = 50'000;

struct GridPoint {
  int x = 0;
  int y = 0;
};

// The places on the grid, to scale, centred on the origin and with y running down the page. On a globe, x is
// the longitude and y the latitude.
std::vector<GridPoint> project_to_grid(std::vector<Point> places, bool on_globe);

// SVG's viewBox round the places, with a margin.
std::string view_box(std::span<const GridPoint> places);

// SVG's path data for a line through the places.
std::string path_data(std::span<const GridPoint> places);

// The same as paths that a browser can draw at any length. It skips those that are out of view.
std::string line_paths(std::span<const GridPoint> places);

// A document of one unfilled path without styles or text, as plotters take it, sized to fit A4 or Letter.
std::string plain_svg(std::span<const GridPoint> places, std::string_view path);

}  // namespace Atoll
