#include "app/report/map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace Atoll {
namespace {

constexpr double kGridMargin = 0.05 * kGridSide;
constexpr double kPaperMillimetres = 200;  // for the drawing's longer side, with its margins
constexpr double kPenMillimetres = 0.3;

struct Extent {
  double low;
  double high;
  double size() const { return high - low; }
};

template <class Places, class Coordinate>
Extent extent_of(const Places& places, Coordinate coordinate) {
  const auto [low, high] = std::ranges::minmax(places, {}, coordinate);
  return {1.0 * std::invoke(coordinate, low), 1.0 * std::invoke(coordinate, high)};
}

// An equirectangular projection, true to scale in the middle, and cut at whichever of longitudes 180 and 0
// gives the narrower map.
void project_globe(std::vector<Point>& places) {
  const auto eastward = [](Point place) { return place.x + (place.x < 0 ? 360 : 0); };
  const bool cuts_at_0 = extent_of(places, eastward).size() < extent_of(places, &Point::x).size() / 2;
  const Extent latitudes = extent_of(places, &Point::y);
  const double shrink = std::cos(std::midpoint(latitudes.low, latitudes.high) * std::numbers::pi / 180);
  for (Point& place : places) place.x = (cuts_at_0 ? eastward(place) : place.x) * shrink;
}

// The width and the height.
Point framed_size(std::span<const GridPoint> places) {
  return {extent_of(places, &GridPoint::x).size() + 2 * kGridMargin,
          extent_of(places, &GridPoint::y).size() + 2 * kGridMargin};
}

}  // namespace

std::vector<GridPoint> project_to_grid(std::vector<Point> places, bool on_globe) {
  if (places.empty()) return {};
  if (on_globe) project_globe(places);
  const Extent x = extent_of(places, &Point::x);
  const Extent y = extent_of(places, &Point::y);
  const double side = std::max(x.size(), y.size());
  const Point middle{std::midpoint(x.low, x.high), std::midpoint(y.low, y.high)};
  const auto snap = [&](double offset) { return static_cast<int>(std::lround(offset / side * kGridSide)); };
  std::vector<GridPoint> grid(places.size());
  if (!(side > 0 && std::isfinite(side))) return grid;
  std::ranges::transform(places, grid.begin(), [&](Point place) {
    return GridPoint{snap(place.x - middle.x), snap(middle.y - place.y)};
  });
  return grid;
}

std::string view_box(std::span<const GridPoint> places) {
  const Point size = framed_size(places);
  return fmt::format("{} {} {} {}", -size.x / 2, -size.y / 2, size.x, size.y);
}

std::string path_data(std::span<const GridPoint> places) {
  std::string data =
      fmt::format("M{} {}{}", places.front().x, places.front().y, places.size() > 1 ? "l" : "");
  for (std::size_t i = 1; i < places.size(); ++i) {
    for (const int step : {places[i].x - places[i - 1].x, places[i].y - places[i - 1].y}) {
      const fmt::format_int number(step);
      data.append(number.data(), number.size()).push_back(' ');
    }
  }
  return data;
}

std::string line_paths(std::span<const GridPoint> places) {
  constexpr std::size_t kLegsPerPath = 500;
  std::string svg = "<g class=\"legs\">\n";
  for (std::size_t first = 0; first + 1 < places.size(); first += kLegsPerPath) {
    const std::size_t count = std::min(kLegsPerPath + 1, places.size() - first);
    svg += fmt::format("<path d=\"{}\"/>\n", path_data(places.subspan(first, count)));
  }
  return std::move(svg) + "</g>\n";
}

std::string plain_svg(std::span<const GridPoint> places, std::string_view path) {
  constexpr double kMillimetres = kPaperMillimetres / (kGridSide + 2 * kGridMargin);  // in a step of the grid
  const Point size = framed_size(places);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.3f}mm" height="{:.3f}mm" viewBox="{}">)"
      R"(<path fill="none" stroke="black" stroke-width="{:.1f}" stroke-linejoin="round" d=")",
      size.x * kMillimetres, size.y * kMillimetres, view_box(places), kPenMillimetres / kMillimetres);
  constexpr std::string_view kEnd = R"("></path></svg>)";
  // A long path is copied once, even if a line end follows.
  svg.reserve(svg.size() + path.size() + kEnd.size() + 1);
  svg.append(path).append(kEnd);
  return svg;
}

}  // namespace Atoll
