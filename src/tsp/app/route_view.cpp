#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/report/assets.hpp"
#include "app/report/csv_rows.hpp"
#include "app/report/html.hpp"
#include "tsp/app/views.hpp"

namespace Atoll::tsp {
namespace {

constexpr double kFontSize = kGridSide / 60;

// A browser cannot draw more, so the map of a longer route leaves stops out.
constexpr std::size_t kMaxLegsOnMap = 1 << 20;
constexpr std::size_t kMaxLabelled = 40;

// With the last.
std::vector<GridPoint> every_nth(std::span<const GridPoint> places, std::size_t stride) {
  std::vector<GridPoint> kept;
  for (std::size_t i = 0; i + 1 < places.size(); i += stride) kept.push_back(places[i]);
  kept.push_back(places.back());
  return kept;
}

std::string dot(const Visit& visit, GridPoint place, const char* style) {
  return fmt::format("<path style=\"{}\" d=\"M{} {}h0\"><title>{}</title></path>\n", style, place.x, place.y,
                     html::escape(visit.name));
}

std::string map_of(const RouteRecord& route, std::size_t cities) {
  const std::size_t stride = 1 + (cities - 1) / kMaxLegsOnMap;
  const std::vector<GridPoint> places = every_nth(route.places, stride);
  const double stroke = std::clamp(60 / std::sqrt(static_cast<double>(cities)), 0.5, 1.75);
  std::string svg =
      fmt::format(R"svg(<svg class="map" viewBox="{}" font-size="{:.0f}" stroke-width="{:.2f}" )svg"
                  R"svg(style="color:var(--c0)" role="img">)svg",
                  view_box(places), kFontSize, stroke);
  svg += line_paths(places);
  for (std::size_t i = 1; i < cities && cities <= kMaxListedVisits; ++i) {
    svg += dot(route.listed[i], places[i], "stroke-width:5;color:var(--ink)");
  }
  svg += dot(route.listed[0], places[0], "stroke-width:10;color:var(--c1)");
  for (std::size_t i = 0; i < cities && cities <= kMaxLabelled; ++i) {
    svg += fmt::format("<text x=\"{}\" y=\"{}\" dy=\"-0.6em\" text-anchor=\"{}\">{}</text>\n", places[i].x,
                       places[i].y, places[i].x > 0 ? "end" : "start", html::escape(route.listed[i].name));
  }
  const std::string omission =
      stride == 1 ? ""
                  : html::paragraph(fmt::format("This map has one stop in {}; route.svg has all.", stride));
  return std::move(svg) + "</svg>\n<template>" + plain_svg(places, "") + "</template>\n" + omission +
         "<p>The large dot is the start. Scroll to zoom, drag to pan, double-click to reset. "
         "<a download=\"route.svg\">Download as SVG</a></p>\n" +
         fmt::format("<script>\n{}\n{}</script>\n", assets::kMapScript, assets::kMapDownloadScript);
}

std::string itinerary(const RouteRecord& route) {
  std::vector<std::vector<std::string>> rows{{"Stop", "City", "Leg", "Total"}};
  for (const Visit& visit : route.listed) {
    rows.push_back(
        {std::to_string(rows.size()), visit.name, html::number(visit.leg), html::number(visit.total, 9)});
  }
  return html::table(rows) +
         (route.visits > route.listed.size() ? html::paragraph("route.csv has the rest.") : "");
}

}  // namespace

RouteRecord read_route_record(const std::filesystem::path& file) {
  CsvRows rows(file);
  const bool globe = rows.has("latitude");
  const bool placed = globe || rows.has("x");
  const std::size_t x = placed ? rows.column(globe ? "longitude" : "x") : 0;
  const std::size_t y = placed ? rows.column(globe ? "latitude" : "y") : 0;
  const std::size_t city = rows.column("city");
  const std::size_t name = rows.column("name");
  const std::size_t leg = rows.column("leg");
  const std::size_t total = rows.column("total");

  RouteRecord route;
  std::vector<Point> places;
  std::string first_city;
  for (; rows.next(); ++route.visits) {
    if (route.visits == 0) first_city = rows.text(city);
    route.closed = route.visits > 0 && rows.text(city) == first_city;
    if (placed) places.push_back({rows.number(x), rows.number(y)});
    if (route.visits >= kMaxListedVisits) continue;
    const std::string label = rows.text(name).empty() ? rows.text(city) : as_typed(rows.text(name));
    route.listed.push_back({label, rows.number(leg), rows.number(total)});
  }
  route.places = project_to_grid(std::move(places), globe);
  return route;
}

std::string route_cards(const RouteRecord& route) {
  if (route.visits == 0) return "";
  const std::size_t cities = route.visits - (route.closed ? 1 : 0);
  const std::string title = fmt::format("{} {} cities", route.closed ? "Tour of" : "Route through",
                                        html::number(static_cast<double>(cities)));
  if (route.places.empty()) return html::card(title, itinerary(route), html::Width::kTall);
  return html::card(title, map_of(route, cities) + html::folded("Itinerary", itinerary(route)),
                    html::Width::kFull);
}

}  // namespace Atoll::tsp
