#include "geo/io/coordinate_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

constexpr std::size_t kRowsToClassify = 100;

const Keywords kLatitude{"LAT", "LATITUDE", "LATITUD"};
const Keywords kLongitude{"LON", "LNG", "LONG", "LONGITUDE", "LONGITUD"};

bool is_axis(std::string_view word) { return word == "X" || word == "Y" || word == "Z"; }

std::vector<std::string> words_beside_axis(std::string_view heading) {
  std::vector<std::string> words = words_of(heading);
  std::erase_if(words, is_axis);
  return words;
}

// All candidates for the first axis and then all for the second, or none if either is missing.
Columns both(Columns first, const Columns& second) {
  if (first.empty() || second.empty() || first == second) return {};
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Columns globe_columns(const Row& header) {
  return both(columns_named(header, kLatitude), columns_named(header, kLongitude));
}

// A letter inside a heading, as in "Visited (Y/N)", counts only if the other axis has the same words round
// it.
Columns plane_columns(const Row& header) {
  const auto confirmed = [&](Columns columns, const Columns& others) {
    std::erase_if(columns, [&](std::size_t column) {
      const std::vector<std::string> words = words_of(header[column]);
      if (is_axis(words.front()) || std::ranges::none_of(words, is_axis)) return false;
      return std::ranges::none_of(others, [&](std::size_t other) {
        return words_beside_axis(header[other]) == words_beside_axis(header[column]);
      });
    });
    return columns;
  };
  const Columns xs = columns_named(header, {"X", "XCOORD", "EASTING"});
  const Columns ys = columns_named(header, {"Y", "YCOORD", "NORTHING"});
  return both(confirmed(xs, ys), confirmed(ys, xs));
}

// A heading with a z in it must go with that of x, as "Pos Z" does with "Pos X".
CoordinateColumns with_height(const Row& header, Columns axes) {
  const Columns z = columns_named(header, {"Z"});
  if (z.empty()) return {axes, Surface::kPlaneByName};
  const std::vector<std::string> words = words_beside_axis(header[z[0]]);
  if (z.size() > 1 || (!words.empty() && words != words_beside_axis(header[axes[0]])))
    return {axes, Surface::kPlaneByName, header[z[0]]};
  axes.push_back(z[0]);
  return {axes, Surface::kPlaneByName};
}

template <class Predicate>
Columns columns_where_most(std::span<const Row> rows, const Predicate& holds) {
  const std::span<const Row> sample = rows.first(std::min(rows.size(), kRowsToClassify));
  Columns columns;
  for (std::size_t column = 0; column < std::max(rows.front().width(), rows.back().width()); ++column) {
    const auto count = std::ranges::count_if(sample, [&](const Row& row) { return holds(row[column]); });
    if (2 * count >= std::ssize(sample)) columns.push_back(column);
  }
  return columns;
}

Columns point_columns(std::span<const Row> rows) {
  return columns_where_most(rows, [](std::string_view cell) { return parse_point(cell).has_value(); });
}

// Whether a cell that is no number has degrees with minutes or a hemisphere, or two fine fractions.
bool resembles_position(std::string_view cell) {
  constexpr std::string_view kDegreeSign = "°";
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::size_t kFineDecimals = 3;  // more than times and prices have
  if (const std::size_t sign = cell.find(kDegreeSign); sign != std::string_view::npos && sign > 0) {
    const std::string_view after = trim(cell.substr(sign + kDegreeSign.size()));
    if (kDigits.find(cell[sign - 1]) != std::string_view::npos && after.find_first_of("0123456789NSEW") == 0)
      return true;
  }
  int fractions = 0;
  for (std::size_t at = 1; at + kFineDecimals < cell.size(); ++at) {
    if ((cell[at] == '.' || cell[at] == ',') && kDigits.find(cell[at - 1]) != std::string_view::npos &&
        cell.substr(at + 1, kFineDecimals).find_first_not_of(kDigits) == std::string_view::npos)
      ++fractions;
  }
  return fractions == 2 && !is_number(cell) && cell.find_first_of(" ;/") != std::string_view::npos;
}

Row headings_of(const Row& header, const Columns& columns) {
  Row headings;
  for (const std::size_t column : columns) headings.cells.push_back(header[column]);
  return headings;
}

CoordinateColumns by_request(const Table& table, std::span<const Row> rows, const ReadOptions& options) {
  const Columns axes = requested_columns(table, options);
  const bool is_point_column = axes.size() == 1 && std::ranges::count(point_columns(rows), axes[0]) > 0;
  if (axes.size() != 2 && !is_point_column && (axes.size() != 3 || options.format == TableFormat::kGlobe)) {
    table.fail(rows.front(),
               fmt::format("{} names {} column(s); name x and y, x, y and z, or latitude and longitude",
                           options.key("columns"), axes.size()));
  }
  const Row headings = headings_of(table.header(), axes);
  const Columns globe = globe_columns(headings);
  if (options.format != TableFormat::kPlane && axes.size() == 2 && globe.size() == 2)
    return {{axes[globe[0]], axes[globe[1]]}, Surface::kGlobe};
  if (options.longitude_first && axes.size() == 2) return {{axes[1], axes[0]}};
  return {axes, plane_columns(headings).empty() ? Surface::kPlaneByDefault : Surface::kPlaneByName};
}

CoordinateColumns by_content(const Table& table, std::span<const Row> rows, const ReadOptions& options) {
  const Columns points = point_columns(rows);
  if (points.size() == 1) return {points};
  if (!points.empty()) {
    table.fail(rows.front(), fmt::format("several columns hold points; choose one, as in {}={}",
                                         options.key("columns"), points[0] + 1));
  }
  if (const Columns unread = columns_where_most(rows, resembles_position); !unread.empty()) {
    table.fail(rows.front(),
               fmt::format("column {} holds {}; give decimal degrees in columns lat and lon or, if other "
                           "columns are the coordinates, name them in {}",
                           unread[0] + 1, quote(rows.front()[unread[0]]), options.key("columns")));
  }
  Columns axes = numeric_columns(rows);
  if (axes.size() == 3 && numbers_rows(rows, axes[0])) axes.erase(axes.begin());
  const auto names_degrees = [](std::string_view heading) {
    return mentions(heading, kLatitude) || mentions(heading, kLongitude);
  };
  if (options.format == TableFormat::kAuto &&
      std::ranges::any_of(headings_of(table.header(), axes).cells, names_degrees)) {
    table.fail(table.header(),
               fmt::format("only one of latitude and longitude is named; name the other, or set {} and {}",
                           options.key("format"), options.key("columns")));
  }
  if (axes.size() == 2) return {options.longitude_first ? Columns{axes[1], axes[0]} : axes};
  std::string remedy = axes.size() < 2 ? "give x and y, or latitude and longitude in decimal degrees"
                                       : "if two are coordinates, name them in " + options.key("columns");
  if (axes.size() > 2 && axes.size() == rows.size())
    remedy += "; if all are distances, set " + options.key("format") + "=matrix";
  if (rows.front().width() == 3 && axes.size() % 2 == 1 && axes.back() == 2)
    remedy += "; if a row is an origin, a destination and a cost, set " + options.key("format") + "=pairs";
  table.fail(rows.front(), fmt::format("{} column(s) hold numbers; {}", axes.size(), remedy));
}

CoordinateColumns by_headings(const Table& table, std::span<const Row> rows, const ReadOptions& options) {
  const Row& header = table.header();
  const Columns plane = plane_columns(header);
  const Columns globe = options.format == TableFormat::kPlane ? Columns() : globe_columns(header);
  const bool wants_globe = options.format == TableFormat::kGlobe;
  if (globe.size() + (wants_globe ? 0 : plane.size()) > 2) {
    table.fail(header, "several columns could be the coordinates; choose two by name or number in " +
                           options.key("columns") +
                           ", or only the cost if a row is a leg from one place to another");
  }
  if (!globe.empty()) return {globe, Surface::kGlobe};
  if (plane.size() != 2) return by_content(table, rows, options);
  if (wants_globe) return {{plane[1], plane[0]}, Surface::kGlobe};  // maps call the longitude x
  return with_height(header, plane);
}

}  // namespace

bool names_coordinates(const Row& row) { return !plane_columns(row).empty() || !globe_columns(row).empty(); }

CoordinateColumns named_coordinates(const Row& header) {
  const Columns plane = plane_columns(header);
  const Columns globe = globe_columns(header);
  if (plane.size() + globe.size() != 2) return {};
  return globe.empty() ? with_height(header, plane) : CoordinateColumns{globe, Surface::kGlobe};
}

CoordinateColumns find_coordinates(const Table& table, std::span<const Row> rows,
                                   const ReadOptions& options) {
  CoordinateColumns found =
      options.columns.empty() ? by_headings(table, rows, options) : by_request(table, rows, options);
  found.surface = surface_for(options.format, found.surface);
  return found;
}

Columns requested_columns(const Table& table, const ReadOptions& options) {
  const std::size_t width = std::max(table.body().front().cells.size(), table.body().back().cells.size());
  Columns columns;
  for (const std::string_view name : split(options.columns, ',')) {
    const std::optional<std::size_t> column = find_column(table.header(), trim(name), width);
    if (!column || std::ranges::count(columns, *column) > 0) {
      table.fail(table.header(),
                 options.key("columns") + fmt::format(" asks for {}, which is no further column here; give a "
                                                      "name from the header or a number from 1 to {}",
                                                      quote(name), width));
    }
    columns.push_back(*column);
  }
  return columns;
}

Columns numeric_columns(std::span<const Row> rows) { return columns_where_most(rows, is_number); }

bool names_place(std::string_view heading) {
  return mentions(heading, kLatitude) ||
         mentions(heading, {"LATLON", "LATLNG", "LATLONG", "LONLAT", "LNGLAT", "GPS", "GEO", "GEOPOINT",
                            "COORDS", "COORDINATE", "LOCATION"});
}

bool names_order(std::string_view heading) {
  const std::string text = to_upper(heading);
  return text.find("LAT") != std::string::npos &&
         std::min(text.find("LON"), text.find("LNG")) != std::string::npos;
}

bool puts_longitude_first(std::string_view heading) {
  const std::string text = to_upper(heading);
  return names_order(heading) && std::min(text.find("LON"), text.find("LNG")) < text.find("LAT");
}

}  // namespace Atoll::geo
