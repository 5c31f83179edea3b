#include "vrp/app/route_map.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <set>

#include "app/report/assets.hpp"
#include "app/report/html.hpp"
#include "app/report/map.hpp"

namespace Atoll::vrp {
namespace {

// With more stops, numbers would hide the routes until one zooms in. With many more, the page would be too
// large.
constexpr std::size_t kMaxUncrowdedStops = 250;
constexpr std::size_t kMaxNumberedStops = 5000;
// The legs to and from the depots of more routes would hide the rest.
constexpr std::size_t kMaxRoutesWithDepotLegs = 60;
// Steps of the grid in a pixel, until a script has measured the map.
constexpr double kUsualPixel = kGridSide / 700;
constexpr double kMinLegWithArrow = 28 * kUsualPixel;

// Markup in pixels, at a point of the grid.
std::string pin(GridPoint at, const std::string& title, const std::string& markup) {
  return fmt::format(
      R"svg(<g transform="translate({} {})"><g class="pin" transform="scale({:.0f})">{}</g>{}</g>)svg", at.x,
      at.y, kUsualPixel, markup, title.empty() ? "" : "<title>" + html::escape(title) + "</title>");
}

// On each leg that is long enough, and in any case on the longest.
std::string arrows(std::span<const GridPoint> line) {
  const auto length_of = [&](std::size_t to) {
    return std::hypot(line[to].x - line[to - 1].x, line[to].y - line[to - 1].y);
  };
  double longest = 1;
  for (std::size_t to = 1; to < line.size(); ++to) longest = std::max(longest, length_of(to));
  std::string svg;
  for (std::size_t to = 1; to < line.size(); ++to) {
    if (length_of(to) < std::min(longest, kMinLegWithArrow)) continue;
    const GridPoint from = line[to - 1];
    const double degrees = std::atan2(line[to].y - from.y, line[to].x - from.x) * 180 / std::numbers::pi;
    // Not half way, where that of the way back would be.
    svg += pin(
        {from.x + 3 * (line[to].x - from.x) / 5, from.y + 3 * (line[to].y - from.y) / 5}, "",
        fmt::format(R"svg(<polygon class="arrow" points="-4,-4 5,0 -4,4" transform="rotate({:.0f})"/>)svg",
                    degrees));
  }
  return svg;
}

std::size_t count_stops(const RouteMap& map) {
  std::size_t stops = map.left_out.size();
  for (const MapRoute& route : map.routes) stops += route.stops.size();
  return stops;
}

std::vector<GridPoint> grid_of(const RouteMap& map) {
  std::vector<Point> positions;
  for (const MapRoute& route : map.routes) {
    for (const MapStop& stop : route.stops) positions.push_back(stop.position);
  }
  for (const MapStop& stop : map.left_out) positions.push_back(stop.position);
  return project_to_grid(std::move(positions), map.is_on_globe);
}

}  // namespace

std::string route_colour(std::size_t index) {
  // The golden angle keeps any few hues far apart.
  constexpr double kTurn = 137.508;
  constexpr double kFirstHue = 205;
  return fmt::format("hsl({:.0f},70%,{}%)", std::fmod(kFirstHue + kTurn * static_cast<double>(index), 360),
                     index / 8 % 2 == 0 ? 40 : 30);
}

std::string RouteMap::svg() const {
  const std::vector<GridPoint> grid = grid_of(*this);
  const bool is_numbered = grid.size() <= kMaxNumberedStops;
  const double stroke = std::clamp(60 / std::sqrt(static_cast<double>(grid.size())), 0.5, 2.0);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="map{}" viewBox="{}" height="480" stroke-width="{:.2f}" role="img" )"
      R"(font-family="sans-serif" font-size="10" text-anchor="middle">)",
      grid.size() > kMaxUncrowdedStops ? " crowded" : "", view_box(grid), stroke);
  std::string depots;
  std::set<std::pair<int, int>> seen;
  std::span<const GridPoint> rest = grid;
  for (std::size_t index = 0; index < routes.size(); ++index) {
    const std::vector<MapStop>& stops = routes[index].stops;
    const std::span<const GridPoint> points = rest.first(stops.size());
    rest = rest.subspan(stops.size());
    std::span<const GridPoint> line = points;
    if (routes.size() > kMaxRoutesWithDepotLegs) {
      if (line.size() > 1 && stops.front().number == 0) line = line.subspan(1);
      if (line.size() > 1 && stops.back().number == 0) line = line.first(line.size() - 1);
    }
    svg += fmt::format(
        R"(<g class="route" color="{}" fill="currentColor"><title>{}</title>)"
        R"(<path fill="none" stroke="currentColor" vector-effect="non-scaling-stroke" d="{}"/>{})",
        route_colour(index), html::escape(routes[index].name), path_data(line),
        is_numbered ? arrows(line) : "");
    for (std::size_t at = 0; at < stops.size(); ++at) {
      if (stops[at].number > 0 && is_numbered)
        svg += pin(points[at], stops[at].title,
                   fmt::format(R"(<circle r="8"/><text y="3.5" fill="#fff">{}</text>)", stops[at].number));
      if (stops[at].number == 0 && seen.emplace(points[at].x, points[at].y).second)
        depots +=
            pin(points[at], stops[at].title, R"(<rect x="-7" y="-7" width="14" height="14" stroke="#fff"/>)");
    }
    svg += "</g>\n";
  }
  for (std::size_t at = 0; at < left_out.size() && is_numbered; ++at)
    svg += pin(rest[at], left_out[at].title, R"(<circle class="left-out" r="4" fill="none" stroke="#d22"/>)");
  return svg + depots + "</svg>\n";
}

std::string RouteMap::card() const {
  const std::size_t stops = count_stops(*this);
  std::string note = routes.size() > kMaxRoutesWithDepotLegs ? "Squares are depots, whose legs are not drawn."
                                                             : "Squares are depots.";
  if (!left_out.empty() && stops <= kMaxNumberedStops) note += " Red rings are left out.";
  note += stops > kMaxUncrowdedStops && stops <= kMaxNumberedStops
              ? " Scroll or pinch to zoom in on the stops' numbers,"
              : " Scroll or pinch to zoom,";
  return html::card("Map",
                    svg() + html::paragraph(note + " drag to pan, double-click to reset.") +
                        fmt::format("<script>\n{}</script>\n", assets::kMapScript),
                    html::Width::kFull);
}

}  // namespace Atoll::vrp
