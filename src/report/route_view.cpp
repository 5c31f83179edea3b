#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/assets.hpp"
#include "report/html.hpp"
#include "report/route_drawing.hpp"
#include "report/views.hpp"

namespace Atoll {
namespace {

constexpr double kFontSize = kGridSide / 60;
// A browser skips the paths that are out of view, but never part of one.
constexpr std::size_t kLegsPerPath = 500;
constexpr std::size_t kMaxLabelled = 40;
constexpr std::size_t kMaxListed = 500;

std::string legs(std::span<const Point> places) {
  std::string svg = "<g class=\"legs\">\n";
  for (std::size_t first = 0; first + 1 < places.size(); first += kLegsPerPath) {
    const std::size_t count = std::min(kLegsPerPath + 1, places.size() - first);
    svg += fmt::format("<path d=\"{}\"/>\n", path_data(places.subspan(first, count)));
  }
  return svg + "</g>\n";
}

std::string name_of(const Visit& visit) { return visit.name.empty() ? visit.city : visit.name; }

std::string dot(const Visit& visit, Point place, const char* style) {
  return fmt::format("<path style=\"{}\" d=\"M{} {}h0\"><title>{}</title></path>\n", style, place.x, place.y,
                     html::escape(name_of(visit)));
}

std::string map_of(const RouteRecord& route, std::size_t cities) {
  const std::vector<Point> places = project_to_grid(route);
  const double stroke = std::clamp(60 / std::sqrt(static_cast<double>(cities)), 0.5, 1.75);
  std::string svg =
      fmt::format(R"svg(<svg class="map" viewBox="{}" font-size="{:.0f}" stroke-width="{:.2f}" )svg"
                  R"svg(style="color:var(--c0)" role="img">)svg",
                  view_box(places), kFontSize, stroke);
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
  return svg + "</svg>\n<template>" + plain_svg(places, "") + "</template>\n" +
         "<p>The large dot is the start. Scroll to zoom, drag to pan, double-click to reset. "
         "<a download=\"route.svg\">Download as SVG</a></p>\n" +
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

std::string route_view(const RouteRecord& route) {
  if (route.visits.empty()) return "";
  const bool closed = route.visits.size() > 1 && route.visits.front().city == route.visits.back().city;
  const std::size_t cities = route.visits.size() - (closed ? 1 : 0);
  const std::string title = fmt::format("{} {} cities", closed ? "Tour of" : "Route through",
                                        html::number(static_cast<double>(cities)));
  if (route.surface == RouteRecord::Surface::kNone)
    return html::card(title, itinerary(route), html::Width::kTall);
  return html::card(title, map_of(route, cities) + html::folded("Itinerary", itinerary(route)),
                    html::Width::kFull);
}

std::string route_svg(const RouteRecord& route) {
  if (route.visits.empty() || route.surface == RouteRecord::Surface::kNone) return "";
  const std::vector<Point> places = project_to_grid(route);
  return plain_svg(places, path_data(places)) + "\n";
}

}  // namespace Atoll
