#include <fmt/format.h>

#include "app/report/csv_rows.hpp"
#include "vrp/app/problem.hpp"
#include "vrp/app/route_map.hpp"

namespace Atoll::vrp {
namespace {

constexpr std::size_t kMaxListedRoutes = 200;

struct RouteSummary {
  double load;
  std::size_t visits = 0;  // with both of the depot's
  double cost = 0;
  double returns = 0;
};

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
  const std::size_t place = rows.column("place");
  const std::size_t leg = rows.column("leg");
  const std::size_t arrival = rows.column("arrival");
  const std::size_t load = rows.column("load");

  std::vector<RouteSummary> routes;
  RouteMap map{{}, {}, on_globe};
  while (rows.next()) {
    if (routes.empty() || rows.number(number) != static_cast<double>(routes.size())) {
      routes.push_back({rows.number(load)});
      map.routes.push_back({fmt::format("Route {}", routes.size()), {}});
    }
    RouteSummary& route = routes.back();
    const int stop = rows.number(place) == 0 ? 0 : static_cast<int>(route.visits);
    if (is_placed) map.routes.back().stops.push_back({{rows.number(x), rows.number(y)}, stop});
    ++route.visits;
    route.cost += rows.number(leg);
    route.returns = rows.number(arrival);
  }
  return (is_placed && !routes.empty() ? map.card() : "") +
         html::card("Routes", list_of(routes), html::Width::kFull);
}

}  // namespace Atoll::vrp
