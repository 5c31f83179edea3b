#include "tsp/io/route_files.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "cluster/blocks.hpp"
#include "cluster/in_order.hpp"
#include "geo/io/geojson_positions.hpp"
#include "io/csv.hpp"
#include "io/json.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

using Buffer = fmt::memory_buffer;

constexpr int kStopsPerTask = 1024;
// Whole numbers below this are printed without an exponent.
constexpr double kMaxPlainInteger = 1e15;

void put(Buffer& out, std::string_view text) { out.append(text); }
void put(Buffer& out, int number) { fmt::format_to(fmt::appender(out), FMT_COMPILE("{}"), number); }

// The shortest text that reads back exactly. Integers take a faster way to it.
void put(Buffer& out, double number) {
  const bool is_whole =
      number > 0 && number < kMaxPlainInteger && number == static_cast<double>(static_cast<Cost>(number));
  if (is_whole) {
    fmt::format_to(fmt::appender(out), FMT_COMPILE("{}"), static_cast<Cost>(number));
  } else {
    fmt::format_to(fmt::appender(out), FMT_COMPILE("{}"), number);
  }
}

// A GeoJSON position, with the longitude in x. Its numbers are written as reals, even if they are whole.
void put(Buffer& out, Point position) {
  const auto put_real = [&](double number) {
    put(out, number);
    if (number == std::trunc(number)) put(out, ".0");
  };
  put(out, "[");
  put_real(position.x);
  put(out, ",");
  put_real(position.y);
  put(out, "]");
}

template <class... Items>
void put_all(Buffer& out, const Items&... items) {
  (put(out, items), ...);
}

// Passes on what `format` writes for consecutive ranges of 0 .. stops - 1.
void write_stops(std::int64_t stops, int threads, const TextSink& sink,
                 const std::function<void(Buffer&, Range)>& format) {
  Range range;
  const auto next = [&]() -> std::function<Buffer()> {
    range = {range.end, std::min(range.end + kStopsPerTask, static_cast<int>(stops))};
    if (range.size() == 0) return {};
    return [&format, range] {
      Buffer out;
      format(out, range);
      return out;
    };
  };
  run_in_order<Buffer>(useful_threads(threads, stops), next, [&](Buffer text) {
    sink({text.data(), text.size()});
  });
}

// Names, like places, are looked up apart from the slow formatting, so that a long tour's cache misses
// overlap.
std::vector<std::string> names_at(const Itinerary& itinerary, Range stops) {
  const Instance& instance = itinerary.spec().instance();
  for (int stop = stops.begin; stop < stops.end && !instance.names.empty(); ++stop)
    __builtin_prefetch(&instance.names[itinerary.city_at(stop)]);
  std::vector<std::string> names;
  names.reserve(stops.size());
  for (int stop = stops.begin; stop < stops.end; ++stop)
    names.push_back(city_name(instance, itinerary.city_at(stop)));
  return names;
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

// Most names need no escapes, and are spared the JSON library.
std::string json_string(const std::string& text) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  return std::ranges::all_of(text, is_plain) ? '"' + text + '"' : json_text(text);
}

// This ends one part of a line and begins the next.
void put_cut(Buffer& out, Point from, Point to) {
  const Point cut = geo::antimeridian_cut(from, to);
  put_all(out, ",", cut, "],[", Point{-cut.x, cut.y});
}

void write_line(std::span<const Point> positions, int threads, const TextSink& sink) {
  const bool is_cut = std::ranges::adjacent_find(positions, geo::crosses_antimeridian) != positions.end();
  sink(is_cut ? R"({"type":"MultiLineString","coordinates":[[)" : R"({"type":"LineString","coordinates":[)");
  write_stops(std::ssize(positions), threads, sink, [&](Buffer& out, Range stops) {
    for (int stop = stops.begin; stop < stops.end; ++stop) {
      if (stop > 0 && geo::crosses_antimeridian(positions[stop - 1], positions[stop]))
        put_cut(out, positions[stop - 1], positions[stop]);
      put_all(out, stop > 0 ? "," : "", positions[stop]);
    }
  });
  sink(is_cut ? "]]}" : "]}");
}

}  // namespace

std::vector<Point> stop_places(const Itinerary& itinerary, int threads) {
  const std::vector<Point>& shown = itinerary.spec().instance().shown;
  std::vector<Point> places(shown.empty() ? 0 : itinerary.legs().size());
  for_each_block(threads, std::ssize(places), [&](Range stops) {
    for (int stop = stops.begin; stop < stops.end; ++stop) places[stop] = shown[itinerary.city_at(stop)];
  });
  return places;
}

void write_route_csv(const Itinerary& itinerary, std::span<const ExtraColumn> extra, int threads,
                     const TextSink& sink) {
  const Instance& instance = itinerary.spec().instance();
  const bool has_heights = !instance.heights.empty() && instance.norm != Norm::kSphere;
  const std::vector<Point> places = stop_places(itinerary, threads);
  const std::vector<double>& legs = itinerary.legs();
  std::vector<long double> total_before_task;
  long double sum = 0;
  for (std::size_t stop = 0; stop < legs.size(); sum += legs[stop++]) {
    if (stop % kStopsPerTask == 0) total_before_task.push_back(sum);
  }

  const char* const axes = places.empty()                   ? ""
                           : instance.norm == Norm::kSphere ? "latitude,longitude,"
                                                            : "x,y,";
  sink(
      fmt::format("order,city,name,{}{}leg,total{}\n", axes, has_heights ? "z," : "", extra_headings(extra)));
  write_stops(std::ssize(legs), threads, sink, [&](Buffer& out, Range stops) {
    std::vector<std::string> names = names_at(itinerary, stops);
    long double total = total_before_task[stops.begin / kStopsPerTask];
    for (int stop = stops.begin; stop < stops.end; ++stop) {
      const int city = itinerary.city_at(stop);
      total += legs[stop];
      put_all(out, stop + 1, ",", city + 1, ",", csv_text(std::move(names[stop - stops.begin])), ",");
      if (!places.empty()) put_all(out, places[stop].x, ",", places[stop].y, ",");
      if (has_heights) put_all(out, instance.heights[city], ",");
      put_all(out, legs[stop], ",", static_cast<double>(total));
      for (const ExtraColumn& column : extra) put_all(out, ",", csv_cell(column.cells[city]));
      put(out, "\n");
    }
  });
}

void write_route_geojson(const Itinerary& itinerary, int threads, const TextSink& sink) {
  std::vector<Point> positions = stop_places(itinerary, threads);
  std::ranges::transform(positions, positions.begin(), geo::geojson_position);
  if (positions.size() == 1) positions.push_back(positions.front());  // a line needs two

  sink("{\"type\":\"FeatureCollection\",\"features\":[\n{\"type\":\"Feature\",\"geometry\":");
  write_line(positions, threads, sink);
  const Json properties{{"name", itinerary.spec().instance().name},
                        {"length", static_cast<double>(itinerary.length())}};
  sink(R"(,"properties":)" + json_text(properties) + "}");
  write_stops(std::ssize(itinerary.tour()), threads, sink, [&](Buffer& out, Range stops) {
    const std::vector<std::string> names = names_at(itinerary, stops);
    for (int stop = stops.begin; stop < stops.end; ++stop) {
      put_all(out, ",\n", R"({"type":"Feature","geometry":{"type":"Point","coordinates":)", positions[stop]);
      put_all(out, R"(},"properties":{"order":)", stop + 1, R"(,"city":)", itinerary.city_at(stop) + 1);
      put_all(out, R"(,"name":)", json_string(names[stop - stops.begin]), "}}");
    }
  });
  sink("\n]}\n");
}

std::string city_name(const Instance& instance, int city) {
  return instance.names.empty() ? std::to_string(city + 1) : instance.names[city];
}

}  // namespace Atoll::tsp
