#include "tsp/route_files.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <iterator>

namespace Atoll::tsp {
namespace {

using Json = nlohmann::ordered_json;

Tour stops_of(const Route& route, Tour tour) {
  if (!route.open()) tour.push_back(tour.front());
  return tour;
}

std::string name_of(const Instance& instance, int city) {
  return instance.names.empty() ? std::to_string(city + 1) : instance.names[city];
}

std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r\n") == 0) text.insert(0, "'");
  if (text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

Json position_of(Point degrees) { return {std::remainder(degrees.y, 360), degrees.x}; }

// GeoJSON wants a line cut where it crosses the antimeridian.
Json line_through(const Instance& instance, const Tour& stops) {
  Json parts = Json::array({Json::array({position_of(instance.shown[stops.front()])})});
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const Json from = parts.back().back();
    const Json to = position_of(instance.shown[stops[i]]);
    const double turn = to[0].get<double>() - from[0].get<double>();
    if (std::abs(turn) > 180) {
      const double edge = std::copysign(180, -turn);
      const double share = std::abs(turn) == 360 ? 0 : (edge - from[0].get<double>()) / (turn + 2 * edge);
      const double latitude = std::lerp(from[1].get<double>(), to[1].get<double>(), share);
      parts.back().push_back({edge, latitude});
      parts.push_back(Json::array({{-edge, latitude}}));
    }
    parts.back().push_back(to);
  }
  if (stops.size() == 1)
    parts.back().push_back(position_of(instance.shown[stops.front()]));  // a line needs two
  return parts.size() == 1 ? Json{{"type", "LineString"}, {"coordinates", parts[0]}}
                           : Json{{"type", "MultiLineString"}, {"coordinates", parts}};
}

}  // namespace

std::string route_csv(const Route& route, const Tour& tour) {
  const Instance& instance = route.instance();
  const Ruler ruler(instance);
  const char* const axes = instance.shown.empty()           ? ""
                           : instance.norm == Norm::kSphere ? "latitude,longitude,"
                                                            : "x,y,";
  const bool has_heights = !instance.heights.empty() && instance.norm != Norm::kSphere;
  std::string csv = fmt::format("order,city,name,{}{}leg,total\n", axes, has_heights ? "z," : "");
  const auto out = std::back_inserter(csv);
  const Tour stops = stops_of(route, tour);
  // Measured apart from the slow formatting, so that a long tour's cache misses overlap.
  std::vector<double> legs(stops.size());
  std::vector<Point> places(instance.shown.empty() ? 0 : stops.size());
  for (std::size_t i = 1; i < legs.size(); ++i) legs[i] = ruler.leg(stops[i - 1], stops[i]);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = instance.shown[stops[i]];
  csv.reserve(64 * stops.size());
  long double total = 0;
  for (std::size_t i = 0; i < stops.size(); ++i) {
    const int city = stops[i];
    fmt::format_to(out, FMT_COMPILE("{},{},{},"), i + 1, city + 1, csv_text(name_of(instance, city)));
    if (!places.empty()) fmt::format_to(out, FMT_COMPILE("{},{},"), places[i].x, places[i].y);
    if (has_heights) fmt::format_to(out, "{},", instance.heights[city]);
    fmt::format_to(out, FMT_COMPILE("{},{}\n"), legs[i], static_cast<double>(total += legs[i]));
  }
  return csv;
}

std::string route_geojson(const Route& route, const Tour& tour) {
  const Instance& instance = route.instance();
  const auto feature = [](const Json& geometry, const Json& properties) {
    return Json{{"type", "Feature"}, {"geometry", geometry}, {"properties", properties}}.dump(
        -1, ' ', false, Json::error_handler_t::replace);
  };
  std::string text = "{\"type\":\"FeatureCollection\",\"features\":[\n";
  text += feature(line_through(instance, stops_of(route, tour)),
                  {{"name", instance.name},
                   {"length", static_cast<double>(Ruler(instance).length(tour, !route.open()))}});
  for (std::size_t i = 0; i < tour.size(); ++i) {
    text += ",\n" + feature({{"type", "Point"}, {"coordinates", position_of(instance.shown[tour[i]])}},
                            {{"order", i + 1}, {"city", tour[i] + 1}, {"name", name_of(instance, tour[i])}});
  }
  return text + "\n]}\n";
}

}  // namespace Atoll::tsp
