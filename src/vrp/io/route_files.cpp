#include "vrp/io/route_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "geo/io/geojson_positions.hpp"
#include "io/input_file.hpp"
#include "vrp/io/formats.hpp"
#include "vrp/itinerary.hpp"

namespace Atoll::vrp {
namespace {

std::string position_text(geo::Point position) { return fmt::format("[{},{}]", position.x, position.y); }

std::string route_geometry(const geo::Places& places, const Route& route) {
  std::vector<geo::Point> line{geo::geojson_position(places.shown[kDepot])};
  for (const int place : route) line.push_back(geo::geojson_position(places.shown[place]));
  line.push_back(line.front());
  return line_geometry(line);
}

// Calls read(cursor, the number after any #, the text of the stops) for each line of a route.
template <class Read>
void for_each_route(std::string_view text, const std::filesystem::path& file, const Read& read) {
  bool has_route = false;
  for (Cursor cursor(text, file); !cursor.line().empty(); cursor.advance()) {
    const std::string_view line = cursor.line();
    const std::size_t colon = line.find(':');
    const std::string head = to_upper(line.substr(0, colon));
    if (!head.starts_with("ROUTE") || head.starts_with("ROUTES")) continue;
    if (colon == std::string_view::npos) cursor.fail("write a route as in `Route #1: 3 1 2`");
    read(cursor, trim(std::string_view(head).substr(head.find_last_of("E#") + 1)), line.substr(colon + 1));
    has_route = true;
  }
  if (!has_route) throw InputError(file, "there is no route; write each as in `Route #1: 3 1 2`");
}

}  // namespace

std::string point_geometry(geo::Point position) {
  return R"({"type":"Point","coordinates":)" + position_text(position) + "}";
}

std::string line_geometry(std::span<const geo::Point> positions) {
  geo::Point last = positions.front();
  std::string line = position_text(last);
  bool is_cut = false;
  for (const geo::Point next : positions.subspan(1)) {
    if (geo::crosses_antimeridian(last, next)) {
      const geo::Point cut = geo::antimeridian_cut(last, next);
      line += fmt::format(",{}],[{}", position_text(cut), position_text({-cut.x, cut.y}));
      is_cut = true;
    }
    line += ',' + position_text(last = next);
  }
  return is_cut ? R"({"type":"MultiLineString","coordinates":[[)" + line + "]]}"
                : R"({"type":"LineString","coordinates":[)" + line + "]}";
}

std::string cost_text(double cost) { return fmt::format("{:.12g}", cost); }

std::string format_solution(const Routes& routes, double cost) {
  std::string text;
  for (std::size_t index = 0; index < routes.size(); ++index)
    text += fmt::format("Route #{}: {}\n", index + 1, fmt::join(routes[index], " "));
  return text + "Cost " + cost_text(cost) + "\n";
}

Routes parse_solution(std::string_view text, const std::filesystem::path& file, int customers) {
  Routes routes;
  for_each_route(text, file, [&](const Cursor& cursor, std::string_view /*number*/, std::string_view stops) {
    Route& route = routes.emplace_back();
    while (!trim(stops).empty()) route.push_back(cursor.count(take_word(stops), "a customer", 1, customers));
  });
  return routes;
}

Routes parse_numbered_solution(std::string_view text, const std::filesystem::path& file, const Day& day) {
  Routes routes(day.vehicles.size());
  for_each_route(text, file, [&](const Cursor& cursor, std::string_view number, std::string_view stops) {
    if (trim(stops).empty()) return;
    Route& route =
        routes[cursor.count(number, "the vehicle's number", 1, static_cast<int>(routes.size())) - 1];
    if (!route.empty()) cursor.fail("this vehicle has a route already");
    while (!trim(stops).empty())
      route.push_back(cursor.count(take_word(stops), "a place", 0, static_cast<int>(day.stops.size()) - 1));
  });
  return routes;
}

Routes read_solution(const std::filesystem::path& file, const Instance& instance) {
  return parse_solution(read_text(file, kAlwaysUtf8), file, instance.places.size - 1);
}

std::string format_routes_line(const Routes& routes) {
  std::string line;
  for (const Route& route : routes)
    line += fmt::format("{}{}", line.empty() ? "" : " 0 ", fmt::join(route, " "));
  return line + '\n';
}

Routes parse_routes_line(std::string_view line, int customers) {
  Routes routes(1);
  while (!trim(line).empty()) {
    const std::string_view word = take_word(line);
    const std::int64_t place = parse_integer(word).value_or(-1);
    if (place < 0 || place > customers)
      throw InputError(
          fmt::format("{} is no place; give 0 for the depot, or 1 to {}", quote(word), customers));
    place == kDepot ? void(routes.emplace_back()) : routes.back().push_back(static_cast<int>(place));
  }
  return routes;
}

std::string format_geojson(const Instance& instance, const Legs& legs, const Routes& routes) {
  std::string text = R"({"type":"FeatureCollection","features":[)";
  const auto add_point = [&](int place, const std::string& more) {
    text += fmt::format(R"({{"type":"Feature","geometry":{},"properties":{{"place":{}{}}}}})",
                        point_geometry(geo::geojson_position(instance.places.shown[place])), place, more);
  };
  add_point(kDepot, "");
  for (std::size_t number = 1; const Route& route : routes) {
    text += fmt::format(
        ",\n"
        R"({{"type":"Feature","geometry":{},"properties":{{"route":{},"length":{}}}}})",
        route_geometry(instance.places, route), number, cost_text(cost_of(legs, {route})));
    for (std::size_t order = 1; const int customer : route) {
      text += ",\n";
      add_point(customer, fmt::format(R"(,"route":{},"order":{})", number, order++));
    }
    ++number;
  }
  return text + "\n]}\n";
}

std::string format_visits(const Instance& instance, const Legs& legs, const Routes& routes) {
  const std::vector<geo::Point>& shown = instance.places.shown;
  fmt::memory_buffer text;
  const fmt::appender out(text);
  const char* const axes = instance.places.norm == geo::Norm::kSphere ? "latitude,longitude," : "x,y,";
  fmt::format_to(out, "route,place,{}leg,arrival,begins,load\n", shown.empty() ? "" : axes);
  for (std::size_t index = 0; index < routes.size(); ++index) {
    for (const Visit& visit : visits_of(instance, legs, routes[index])) {
      fmt::format_to(out, "{},{},", index + 1, visit.place);
      if (!shown.empty()) fmt::format_to(out, "{},{},", shown[visit.place].x, shown[visit.place].y);
      // The shortest digits are quicker to print than a fixed number of them.
      const auto tidy = [](double value) { return std::round(value * 1e6) / 1e6; };
      fmt::format_to(out, "{},{},{},{}\n", tidy(visit.leg), tidy(visit.arrival), tidy(visit.begins),
                     tidy(visit.load));
    }
  }
  return fmt::to_string(text);
}

}  // namespace Atoll::vrp
