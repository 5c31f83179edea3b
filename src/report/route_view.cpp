#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/assets.hpp"
#include "report/html.hpp"
#include "report/route_drawing.hpp"
#include "report/views.hpp"

namespace Atoll {
namespace {

constexpr double kFontSize = kGridSide / 60;
// A browser skips the paths that are out of view, but never part of one.
constexpr std::size_t kLegsPerPath = 500;
// A browser cannot draw many more, so the map of a longer route leaves stops out.
constexpr std::size_t kMaxLegsOnMap = 1 << 20;
constexpr std::size_t kMaxLabelled = 40;

// With the last.
std::vector<GridPoint> every_nth(std::span<const GridPoint> places, std::size_t stride) {
  std::vector<GridPoint> kept;
  for (std::size_t i = 0; i + 1 < places.size(); i += stride) kept.push_back(places[i]);
  kept.push_back(places.back());
  return kept;
}

std::string legs(std::span<const GridPoint> places) {
  std::string svg = "<g class=\"legs\">\n";
  for (std::size_t first = 0; first + 1 < places.size(); first += kLegsPerPath) {
    const std::size_t count = std::min(kLegsPerPath + 1, places.size() - first);
    svg += fmt::format("<path d=\"{}\"/>\n", path_data(places.subspan(first, count)));
  }
  return std::move(svg) + "</g>\n";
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
  svg += legs(places);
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
         fmt::format("<script>\n{}</script>\n", assets::kMapScript);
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

std::string route_view(const RouteRecord& route) {
  if (route.visits == 0) return "";
  const std::size_t cities = route.visits - (route.closed ? 1 : 0);
  const std::string title = fmt::format("{} {} cities", route.closed ? "Tour of" : "Route through",
                                        html::number(static_cast<double>(cities)));
  if (route.places.empty()) return html::card(title, itinerary(route), html::Width::kTall);
  return html::card(title, map_of(route, cities) + html::folded("Itinerary", itinerary(route)),
                    html::Width::kFull);
}

std::string route_svg(const RouteRecord& route) {
  return route.places.empty() ? "" : plain_svg(route.places, path_data(route.places)) + "\n";
}

}  // namespace Atoll
