#include "report/route_drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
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

Extent extent_of(std::span<const Point> points, double Point::*coordinate) {
  const auto [low, high] = std::ranges::minmax(points, {}, coordinate);
  return {low.*coordinate, high.*coordinate};
}

// An equirectangular projection, true to scale in the middle, and cut at whichever of longitudes 180 and 0
// gives the narrower map.
void project_globe(std::vector<Point>& places) {
  std::vector<Point> eastward = places;
  for (Point& place : eastward) place.x += place.x < 0 ? 360 : 0;
  if (extent_of(eastward, &Point::x).size() < extent_of(places, &Point::x).size() / 2) places = eastward;
  const Extent latitudes = extent_of(places, &Point::y);
  const double shrink = std::cos(std::midpoint(latitudes.low, latitudes.high) * std::numbers::pi / 180);
  for (Point& place : places) place.x *= shrink;
}

// The width and the height.
Point framed_size(std::span<const Point> places) {
  return {extent_of(places, &Point::x).size() + 2 * kGridMargin,
          extent_of(places, &Point::y).size() + 2 * kGridMargin};
}

}  // namespace

std::vector<Point> project_to_grid(const RouteRecord& route) {
  std::vector<Point> places(route.visits.size());
  std::ranges::transform(route.visits, places.begin(), &Visit::place);
  if (route.surface == RouteRecord::Surface::kGlobe) project_globe(places);
  const Extent x = extent_of(places, &Point::x);
  const Extent y = extent_of(places, &Point::y);
  const double side = std::max(x.size(), y.size());
  const auto snap = [&](double value, Extent extent) {
    return side > 0 ? std::round((value - std::midpoint(extent.low, extent.high)) / side * kGridSide) : 0;
  };
  for (Point& place : places) place = {snap(place.x, x), 0 - snap(place.y, y)};
  return places;
}

std::string view_box(std::span<const Point> places) {
  const Point size = framed_size(places);
  return fmt::format("{} {} {} {}", -size.x / 2, -size.y / 2, size.x, size.y);
}

std::string path_data(std::span<const Point> places) {
  std::string data =
      fmt::format("M{} {}{}", places.front().x, places.front().y, places.size() > 1 ? "l" : "");
  for (std::size_t i = 1; i < places.size(); ++i) {
    fmt::format_to(std::back_inserter(data), "{} {} ", std::lround(places[i].x - places[i - 1].x),
                   std::lround(places[i].y - places[i - 1].y));
  }
  return data;
}

std::string plain_svg(std::span<const Point> places, std::string_view path) {
  constexpr double kMillimetres = kPaperMillimetres / (kGridSide + 2 * kGridMargin);  // in a step of the grid
  const Point size = framed_size(places);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.3f}mm" height="{:.3f}mm" viewBox="{}">)"
      R"(<path fill="none" stroke="black" stroke-width="{:.1f}" stroke-linejoin="round" d="{}"></path></svg>)",
      size.x * kMillimetres, size.y * kMillimetres, view_box(places), kPenMillimetres / kMillimetres, path);
}

}  // namespace Atoll
