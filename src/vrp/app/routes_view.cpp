#include <fmt/format.h>

#include <cmath>

#include "app/report/assets.hpp"
#include "app/report/csv_rows.hpp"
#include "app/report/map.hpp"
#include "vrp/app/problem.hpp"

namespace Atoll::vrp {
namespace {

constexpr int kColours = 6;  // of the report's styles
constexpr std::size_t kMaxListedRoutes = 200;
constexpr std::size_t kMaxDots = 2000;
// The legs to and from the depot of more routes would hide the rest.
constexpr std::size_t kMaxRoutesWithDepotLegs = 60;

struct RouteSummary {
  std::size_t first_visit;
  double load;
  std::size_t visits = 0;  // with both of the depot's
  double cost = 0;
  double returns = 0;
};

std::string map_of(const std::vector<RouteSummary>& routes, const std::vector<GridPoint>& places) {
  const double stroke = std::clamp(60 / std::sqrt(static_cast<double>(places.size())), 0.5, 1.75);
  const std::size_t omitted = routes.size() > kMaxRoutesWithDepotLegs ? 1 : 0;
  std::string svg = fmt::format(R"(<svg class="map" viewBox="{}" stroke-width="{:.2f}" role="img">)",
                                view_box(places), stroke);
  for (std::size_t index = 0; index < routes.size(); ++index) {
    const RouteSummary& route = routes[index];
    if (route.visits <= 2) continue;
    svg += fmt::format(
        "<path style=\"color:var(--c{})\" d=\"{}\"><title>Route {}</title></path>\n", index % kColours,
        path_data(std::span(places).subspan(route.first_visit + omitted, route.visits - 2 * omitted)),
        index + 1);
  }
  const auto dots = [&](std::size_t count, int width) {
    std::string data;
    for (const GridPoint place : std::span(places).first(count))
      data += fmt::format("M{} {}h0", place.x, place.y);
    return fmt::format("<path style=\"stroke-width:{};color:var(--ink)\" d=\"{}\"/>\n", width, data);
  };
  if (places.size() <= kMaxDots) svg += dots(places.size(), 4);
  return svg + dots(1, 12) + "</svg>\n" +
         html::paragraph(
             fmt::format("The large dot is the depot{}. Scroll to zoom, drag to pan, double-click to reset.",
                         omitted > 0 ? ", whose legs are left out" : "")) +
         fmt::format("<script>\n{}</script>\n", assets::kMapScript);
}

std::string list_of(const std::vector<RouteSummary>& routes) {
  std::vector<std::vector<std::string>> rows{{"Route", "Customers", "Load", "Cost", "Back at"}};
  for (const RouteSummary& route : std::span(routes).first(std::min(routes.size(), kMaxListedRoutes))) {
    rows.push_back({std::to_string(rows.size()), html::number(static_cast<double>(route.visits) - 2),
                    html::number(route.load), html::number(route.cost), html::number(route.returns)});
  }
  return html::table(rows) +
         (routes.size() > kMaxListedRoutes ? html::paragraph("routes.csv has the rest.") : "");
}

}  // namespace

std::string routes_cards(const std::filesystem::path& file) {
  CsvRows rows(file);
  const bool on_globe = rows.has("latitude");
  const bool is_placed = on_globe || rows.has("x");
  const std::size_t x = is_placed ? rows.column(on_globe ? "longitude" : "x") : 0;
  const std::size_t y = is_placed ? rows.column(on_globe ? "latitude" : "y") : 0;
  const std::size_t number = rows.column("route");
  const std::size_t leg = rows.column("leg");
  const std::size_t arrival = rows.column("arrival");
  const std::size_t load = rows.column("load");

  std::vector<RouteSummary> routes;
  std::vector<Point> places;
  while (rows.next()) {
    if (routes.empty() || rows.number(number) != static_cast<double>(routes.size()))
      routes.push_back({places.size(), rows.number(load)});
    RouteSummary& route = routes.back();
    ++route.visits;
    route.cost += rows.number(leg);
    route.returns = rows.number(arrival);
    if (is_placed) places.push_back({rows.number(x), rows.number(y)});
  }
  const std::string map =
      places.empty() ? ""
                     : html::card("Map", map_of(routes, project_to_grid(std::move(places), on_globe)),
                                  html::Width::kTall);
  return map + html::card("Routes", list_of(routes));
}

}  // namespace Atoll::vrp
