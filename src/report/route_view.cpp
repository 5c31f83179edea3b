#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <numeric>

#include "report/assets.hpp"
#include "report/html.hpp"
#include "report/run_record.hpp"
#include "report/views.hpp"

namespace Atoll {
namespace {

// Places are whole numbers on a grid of this side, so that a leg takes a few bytes.
constexpr double kGrid = 50'000;
constexpr double kMargin = 0.05 * kGrid;
// A browser skips the paths that are out of view, but never part of one.
constexpr std::size_t kLegsPerPath = 500;
constexpr std::size_t kMaxLabelled = 40;
constexpr std::size_t kMaxListed = 500;

struct Extent {
  double low;
  double high;
  double size() const { return high - low; }
};

Extent extent_of(const std::vector<Point>& points, double Point::*coordinate) {
  const auto [low, high] = std::ranges::minmax(points, {}, coordinate);
  return {low.*coordinate, high.*coordinate};
}

// Cuts the globe at whichever of longitudes 180 and 0 gives the narrower map, true to scale in its middle.
void flatten(std::vector<Point>& places) {
  std::vector<Point> eastward = places;
  for (Point& place : eastward) place.x += place.x < 0 ? 360 : 0;
  if (extent_of(eastward, &Point::x).size() < extent_of(places, &Point::x).size() / 2) places = eastward;
  const Extent latitudes = extent_of(places, &Point::y);
  const double shrink = std::cos(std::midpoint(latitudes.low, latitudes.high) * std::numbers::pi / 180);
  for (Point& place : places) place.x *= shrink;
}

// Centred on the origin, with y running down the page.
std::vector<Point> on_grid(const RouteRecord& route) {
  std::vector<Point> places(route.visits.size());
  std::ranges::transform(route.visits, places.begin(), &Visit::place);
  if (route.surface == RouteRecord::Surface::kGlobe) flatten(places);
  const Extent x = extent_of(places, &Point::x);
  const Extent y = extent_of(places, &Point::y);
  const double side = std::max(x.size(), y.size());
  const auto snap = [&](double value, Extent extent) {
    return side > 0 ? std::round((value - std::midpoint(extent.low, extent.high)) / side * kGrid) : 0;
  };
  for (Point& place : places) place = {snap(place.x, x), 0 - snap(place.y, y)};
  return places;
}

std::string legs(const std::vector<Point>& places) {
  std::string svg;
  const auto end = std::back_inserter(svg);
  for (std::size_t first = 0; first + 1 < places.size(); first += kLegsPerPath) {
    fmt::format_to(end, "<path d=\"M{} {}l", places[first].x, places[first].y);
    for (std::size_t i = first + 1; i < std::min(first + kLegsPerPath + 1, places.size()); ++i) {
      fmt::format_to(end, "{} {} ", std::lround(places[i].x - places[i - 1].x),
                     std::lround(places[i].y - places[i - 1].y));
    }
    svg += "\"/>\n";
  }
  return svg;
}

std::string name_of(const Visit& visit) { return visit.name.empty() ? visit.city : visit.name; }

std::string dot(const Visit& visit, Point place, const char* style) {
  return fmt::format("<path style=\"{}\" d=\"M{} {}h0\"><title>{}</title></path>\n", style, place.x, place.y,
                     html::escape(name_of(visit)));
}

std::string map_of(const RouteRecord& route, std::size_t cities) {
  const std::vector<Point> places = on_grid(route);
  const double stroke = std::clamp(60 / std::sqrt(static_cast<double>(cities)), 0.5, 1.75);
  const double side = kGrid + 2 * kMargin;
  std::string svg = fmt::format(
      R"svg(<svg class="map" viewBox="{0} {0} {1} {1}" font-size="{2}" stroke-width="{3:.2f}" )svg"
      R"svg(style="color:var(--c0)" role="img">)svg",
      -side / 2, side, kGrid / 44, stroke);
  svg += legs(places);
  for (std::size_t i = 1; i < cities && cities <= kMaxListed; ++i) {
    svg += dot(route.visits[i], places[i], "stroke-width:5;color:var(--ink)");
  }
  svg += dot(route.visits[0], places[0], "stroke-width:10;color:var(--c1)");
  for (std::size_t i = 0; i < cities && cities <= kMaxLabelled; ++i) {
    svg +=
        fmt::format("<text x=\"{}\" y=\"{}\" dy=\"-0.6em\" text-anchor=\"{}\">{}</text>\n", places[i].x,
                    places[i].y, places[i].x > 0 ? "end" : "start", html::escape(name_of(route.visits[i])));
  }
  return svg + "</svg>\n" +
         html::paragraph("The large dot is the start. Scroll to zoom, drag to pan, double-click to reset.") +
         fmt::format("<script>\n{}</script>\n", assets::kMapScript);
}

std::string itinerary(const RouteRecord& route) {
  std::vector<std::vector<std::string>> rows{{"Stop", "City", "Leg", "Total"}};
  for (const Visit& visit : route.visits) {
    if (rows.size() > kMaxListed) return html::table(rows) + html::paragraph("route.csv has the rest.");
    rows.push_back(
        {std::to_string(rows.size()), name_of(visit), html::number(visit.leg), html::number(visit.total, 9)});
  }
  return html::table(rows);
}

}  // namespace

std::string route_view(const RunFiles& files) {
  const RouteRecord route = parse_route(files);
  if (route.visits.empty()) return "";
  const bool closed = route.visits.size() > 1 && route.visits.front().city == route.visits.back().city;
  const std::size_t cities = route.visits.size() - (closed ? 1 : 0);
  return html::card(fmt::format("{} {} cities", closed ? "Tour of" : "Route through",
                                html::number(static_cast<double>(cities))),
                    route.surface == RouteRecord::Surface::kNone
                        ? itinerary(route)
                        : map_of(route, cities) + html::folded("Itinerary", itinerary(route)),
                    html::Width::kTall);
}

}  // namespace Atoll
