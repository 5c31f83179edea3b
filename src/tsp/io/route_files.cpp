#include "tsp/io/route_files.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

#include "cluster/threads.hpp"
#include "io/csv.hpp"
#include "io/json.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::size_t kRowsPerTask = 4096;

std::string name_of(const Instance& instance, int city) {
  return instance.names.empty() ? std::to_string(city + 1) : instance.names[city];
}

// Programs find columns by name, so a heading that is taken gets a prefix.
std::string extra_headings(std::span<const ExtraColumn> extra) {
  std::set<std::string> taken{"ORDER", "CITY",     "NAME",      "X",   "Y",
                              "Z",     "LATITUDE", "LONGITUDE", "LEG", "TOTAL"};
  std::string headings;
  for (std::size_t index = 0; index < extra.size(); ++index) {
    std::string heading(trim(extra[index].heading));
    if (taken.contains(to_upper(heading))) heading.insert(0, "input ");
    while (!taken.insert(to_upper(heading)).second) heading += fmt::format(" {}", index + 1);
    headings += ',' + csv_text(heading);
  }
  return headings;
}

Json position_of(Point degrees) { return {std::remainder(degrees.y, 360), degrees.x}; }

// GeoJSON wants a line cut where it crosses the antimeridian.
Json line_through(const Itinerary& itinerary) {
  const auto position_at = [&](std::size_t stop) {
    return position_of(itinerary.route().instance().shown[itinerary.city_at(stop)]);
  };
  const std::size_t stops = itinerary.legs().size();
  Json parts = Json::array({Json::array({position_at(0)})});
  for (std::size_t stop = 1; stop < stops; ++stop) {
    const Json from = parts.back().back();
    const Json to = position_at(stop);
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
  if (stops == 1) parts.back().push_back(position_at(0));  // a line needs two
  return parts.size() == 1 ? Json{{"type", "LineString"}, {"coordinates", parts[0]}}
                           : Json{{"type", "MultiLineString"}, {"coordinates", parts}};
}

}  // namespace

std::string route_csv(const Itinerary& itinerary, int threads, std::span<const ExtraColumn> extra) {
  const Instance& instance = itinerary.route().instance();
  const bool has_places = !instance.shown.empty();
  const bool has_heights = !instance.heights.empty() && instance.norm != Norm::kSphere;
  const std::vector<double>& legs = itinerary.legs();
  // Looked up apart from the slow formatting, so that a long tour's cache misses overlap.
  std::vector<Point> places(legs.size());
  std::vector<double> totals(legs.size());
  long double total = 0;
  for (std::size_t stop = 0; stop < legs.size(); ++stop) {
    if (has_places) places[stop] = instance.shown[itinerary.city_at(stop)];
    totals[stop] = static_cast<double>(total += legs[stop]);
  }

  std::vector<fmt::memory_buffer> parts(divide_up(legs.size(), kRowsPerTask));
  parallel_for(threads, std::ssize(parts), [&](std::size_t part, int) {
    const fmt::appender out(parts[part]);
    for (std::size_t stop = part * kRowsPerTask; stop < std::min(legs.size(), (part + 1) * kRowsPerTask);
         ++stop) {
      const int city = itinerary.city_at(stop);
      fmt::format_to(out, FMT_COMPILE("{},{},{},"), stop + 1, city + 1, csv_text(name_of(instance, city)));
      if (has_places) fmt::format_to(out, FMT_COMPILE("{},{},"), places[stop].x, places[stop].y);
      if (has_heights) fmt::format_to(out, FMT_COMPILE("{},"), instance.heights[city]);
      fmt::format_to(out, FMT_COMPILE("{},{}"), legs[stop], totals[stop]);
      for (const ExtraColumn& column : extra)
        fmt::format_to(out, FMT_COMPILE(",{}"), csv_cell(column.cells[city]));
      parts[part].push_back('\n');
    }
  });
  const char* const axes = !has_places ? "" : instance.norm == Norm::kSphere ? "latitude,longitude," : "x,y,";
  std::string csv =
      fmt::format("order,city,name,{}{}leg,total{}\n", axes, has_heights ? "z," : "", extra_headings(extra));
  csv.reserve(2 * parts.size() * parts.front().size());  // later rows have longer numbers
  for (const fmt::memory_buffer& part : parts) csv.append(part.data(), part.size());
  return csv;
}

std::string route_geojson(const Itinerary& itinerary) {
  const Instance& instance = itinerary.route().instance();
  const Tour& tour = itinerary.tour();
  const auto feature = [](const Json& geometry, const Json& properties) {
    return json_text({{"type", "Feature"}, {"geometry", geometry}, {"properties", properties}});
  };
  std::string text = "{\"type\":\"FeatureCollection\",\"features\":[\n";
  text += feature(line_through(itinerary),
                  {{"name", instance.name}, {"length", static_cast<double>(itinerary.length())}});
  for (std::size_t i = 0; i < tour.size(); ++i) {
    text += ",\n" + feature({{"type", "Point"}, {"coordinates", position_of(instance.shown[tour[i]])}},
                            {{"order", i + 1}, {"city", tour[i] + 1}, {"name", name_of(instance, tour[i])}});
  }
  return text + "\n]}\n";
}

}  // namespace Atoll::tsp
