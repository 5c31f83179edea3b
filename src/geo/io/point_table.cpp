// A table as one place a row: x and y, or latitude and longitude, among any other columns.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cluster/blocks.hpp"
#include "geo/checks.hpp"
#include "geo/io/coordinate_columns.hpp"
#include "geo/io/formats.hpp"
#include "geo/io/table_numbers.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

// A first row of small whole numbers is unlike the points if they have fractions, or reach further than this.
constexpr double kSmallGrid = 100;
constexpr std::size_t kMinRowsToDoubtFirst = 4;
constexpr std::size_t kMaxAxes = 3;

bool counts_the_rest(std::span<const Row> rows) {
  return rows.size() > 1 && parse_number(rows.front()[0]) == static_cast<double>(rows.size() - 1);
}

// The body without a lone count above it or an EOF below.
std::span<const Row> place_rows(const Table& table) {
  std::span<const Row> rows = table.body();
  if (rows.size() > 1 && rows.back().width() == 1 && rows.back()[0] == "EOF")
    rows = rows.first(rows.size() - 1);
  return rows.front().width() == 1 && counts_the_rest(rows) ? rows.subspan(1) : rows;
}

bool are_unlike_small_counts(std::span<const Point> points) {
  return std::ranges::any_of(points, [](Point point) {
    return point.x != std::trunc(point.x) || std::max(std::abs(point.x), std::abs(point.y)) > kSmallGrid;
  });
}

class PointTable {
 public:
  PointTable(const Table& table, const ReadOptions& options)
      : table_(table),
        header_(table.header()),
        rows_(place_rows(table)),
        columns_(find_coordinates(table, rows_, options)),
        names_(find_name_column()),
        numbers_(table, options),
        options_(options) {}

  ParseResult read() {
    const bool has_lost_name = names_ && rows_.back()[*names_].empty() && !rows_.front()[*names_].empty();
    if ((has_lost_name || std::ranges::any_of(rows_.back().cells, is_total_label)) && last_row_adds_up())
      table_.fail(rows_.back(), kRowOfTotals);
    for_each_block(options_.threads, std::ssize(rows_), [&](Range places) {
      for (const Row& row : rows_.subspan(places.begin, places.size())) check_width(row);
    });

    Columns numbers_from_1 = columns_.axes;
    for (std::size_t& column : numbers_from_1) ++column;
    const bool in_one_cell = columns_.axes.size() == 1;
    ParseResult result =
        result_from(in_one_cell ? read_whole_points() : read_axes(),
                    fmt::format("column{} {}", in_one_cell ? "" : "s", fmt::join(numbers_from_1, ", ")));
    if (names_) result.places.names = cells_of(*names_);
    result.extra_columns = extra_columns();
    check_first_row(result.places.shown);
    check_height();
    return result;
  }

 private:
  PointList read_axes() {
    const Columns& axes = columns_.axes;
    PointList list{options_, columns_.surface};
    if (const auto fault = list.resize(rows_.size(), axes.size())) table_.fail(rows_[kMaxPlaces], *fault);
    numbers_.for_each_row(rows_.size(), axes.size(), [&](TableNumbers& numbers, std::size_t place) {
      for (const std::size_t column : axes) numbers.observe(rows_[place][column]);
    });
    numbers_.for_each_row(rows_.size(), axes.size(), [&](TableNumbers& numbers, std::size_t place) {
      const Row& row = rows_[place];
      std::array<double, kMaxAxes> coordinates{};
      for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        coordinates.at(axis) = list.surface == Surface::kGlobe ? numbers.degrees(row, axes[axis])
                                                               : numbers.number(row, axes[axis]);
      }
      if (const auto fault = list.set(place, std::span(coordinates).first(axes.size())))
        table_.fail(row, *fault);
    });
    return list;
  }

  // WKT puts the longitude first, and people the latitude. Without degrees, both are x and y.
  PointList read_whole_points() const {
    const std::size_t column = columns_.axes.front();
    std::vector<CellPoint> cells;
    std::vector<Point> points;
    for (const Row& row : rows_) {
      // In a file of one column, the semicolon after an SRID passes for a separator.
      const bool is_cut = column > 0 && row[column - 1].starts_with("SRID=");
      std::optional<CellPoint> cell =
          parse_point(is_cut ? fmt::format("{};{}", row[column - 1], row[column]) : std::string(row[column]));
      if (!cell)
        table_.fail(row, fmt::format("column {} holds {}; give a point", column + 1, quote(row[column])));
      if (!options_.checks.enabled) cell->system = 0;
      if (!cells.empty() && cell->system != cells.front().system)
        table_.fail(row, "this point has another SRID than the first; transform them all to one");
      points.push_back({cell->coordinates[0], cell->coordinates[1]});
      cells.push_back(std::move(*cell));
    }
    PointList list{options_, surface_of_cells(cells.front(), points)};
    const bool longitude_first =
        list.surface == Surface::kGlobe && !cells.front().is_wkt && has_longitude_first(points);
    for (std::size_t place = 0; place < cells.size(); ++place) {
      const CellPoint& cell = cells[place];
      if (const auto fault = cell.is_wkt || longitude_first ? list.add_east_north(cell.coordinates)
                                                            : list.add(cell.coordinates))
        table_.fail(rows_[place], *fault);
    }
    return list;
  }

  Surface surface_of_cells(const CellPoint& first, std::span<const Point> points) const {
    if (columns_.surface != Surface::kPlaneByDefault) return columns_.surface;
    if (first.system > 0) return surface_of_system(first.system);
    const std::string_view heading = header_[columns_.axes.front()];
    if (options_.checks.enabled && names_order(heading)) return Surface::kGlobe;
    if (!may_be_degrees(points)) return columns_.surface;
    if (!first.is_wkt && !names_place(heading) && look_like_a_plane(points)) {
      options_.checks.refuse(
          "pairs", table_.origin_of(rows_.front()),
          fmt::format(
              "these pairs would be read as latitude and longitude, but could be x and y; set {} or {}",
              options_.setting("format", "latlon"), options_.setting("format", "xy")));
    }
    return Surface::kGlobe;
  }

  // Of bare pairs on the globe. GeoJSON's lists have the longitude first, and others the latitude.
  bool has_longitude_first(std::span<const Point> points) const {
    const std::size_t column = columns_.axes.front();
    if (names_order(header_[column])) return puts_longitude_first(header_[column]);
    if (options_.format == TableFormat::kGlobe || !rows_.front()[column].starts_with('['))
      return options_.longitude_first;
    const auto is_longitude = [](double degrees) { return std::abs(degrees) > kMaxLatitude; };
    if (std::ranges::any_of(points, is_longitude, &Point::x)) return true;
    if (std::ranges::none_of(points, is_longitude, &Point::y)) {
      options_.checks.refuse(
          "axis-order", table_.origin_of(rows_.front()),
          fmt::format(
              "these lists would be read with the latitude first, but GeoJSON's have it last; set {} or {}",
              options_.setting("format", "lonlat"), options_.setting("format", "latlon")));
    }
    return false;
  }

  // A separator inside an unquoted cell shifts the columns after it.
  void check_width(const Row& row) const {
    const Row& model = header_.cells.empty() ? rows_.front() : header_;
    const std::size_t width = model.width();
    if (row.width() <= width || std::none_of(row.cells.begin() + width, row.cells.end(), is_number)) return;
    table_.fail(row,
                fmt::format("this row has {} cells and line {} has {}; quote any cell that holds a separator",
                            row.width(), model.line, width));
  }

  void check_first_row(std::span<const Point> points) const {
    const Row& first = rows_.front();
    if (!header_.cells.empty() || first.width() != 2 || points.size() < kMinRowsToDoubtFirst) return;
    // After the number of places, solvers write that of the edges or of the dimensions.
    const bool is_count =
        counts_the_rest(rows_) && (first[1] == "0" || first[1] == "2" || first[1] == first[0]);
    if ((!is_count && !counts_up(first, 0, 0)) || !are_unlike_small_counts(points.subspan(1))) return;
    options_.checks.refuse(
        "first-row", table_.origin_of(first),
        is_count ? "this would be read as a place, but seems to count the others; remove it"
                 : "this would be read as a place, but seems to number the columns; change it to x,y");
  }

  void check_height() const {
    if (columns_.possible_z.empty()) return;
    options_.checks.refuse(
        "height", table_.origin_of(header_),
        fmt::format("{} may be a third coordinate, and would not be read; name the coordinates in {}",
                    quote(columns_.possible_z), options_.key("columns")));
  }

  // In its coordinates or, if it has none, in its other numbers.
  bool last_row_adds_up() const {
    const Row& last = rows_.back();
    Columns columns = last[columns_.axes[0]].empty() ? numeric_columns(rows_.last(1)) : columns_.axes;
    return rows_.size() > 2 && !columns.empty() && std::ranges::all_of(columns, [&](std::size_t column) {
             if (!is_number(last[column])) return false;
             double sum = 0;
             for (const Row& row : rows_.first(rows_.size() - 1))
               sum += parse_number(row[column]).value_or(0);
             return adds_up_to(sum, parse_number(last[column]).value_or(0));
           });
  }

  bool is_axis(std::size_t column) const { return std::ranges::count(columns_.axes, column) > 0; }

  std::optional<std::size_t> find_name_column() const {
    Columns with_text;
    for (std::size_t column = 0; column < rows_.front().width(); ++column) {
      if (!rows_.front()[column].empty() && !is_number(rows_.front()[column])) with_text.push_back(column);
    }
    for (const Columns& candidates :
         {columns_named(header_, {"NAME"}), columns_named(header_, kPlaceHeadings), with_text,
          columns_named(header_, {"ID"})}) {
      for (const std::size_t column : candidates) {
        if (!is_axis(column)) return column;
      }
    }
    return std::nullopt;
  }

  std::vector<std::string> cells_of(std::size_t column) const {
    std::vector<std::string> cells(rows_.size());
    for_each_block(options_.threads, std::ssize(rows_), [&](Range places) {
      for (int place = places.begin; place < places.end; ++place) cells[place] = rows_[place][column];
    });
    return cells;
  }

  // A column without a heading is left out if it only numbers the rows, or is empty.
  std::vector<ExtraColumn> extra_columns() const {
    std::vector<ExtraColumn> extra;
    for (std::size_t column = 0; column < std::max(header_.width(), rows_.front().width()); ++column) {
      if (is_axis(column) || column == names_) continue;
      const bool has_heading = !header_[column].empty();
      const auto is_empty = [&](const Row& row) { return row[column].empty(); };
      if (!has_heading && (numbers_rows(rows_, column) || std::ranges::all_of(rows_, is_empty))) continue;
      extra.push_back({has_heading ? std::string(header_[column]) : fmt::format("column {}", column + 1),
                       cells_of(column)});
    }
    return extra;
  }

  const Table& table_;
  const Row& header_;
  std::span<const Row> rows_;
  CoordinateColumns columns_;
  std::optional<std::size_t> names_;
  TableNumbers numbers_;
  const ReadOptions& options_;
};

}  // namespace

ParseResult read_point_table(const Table& table, const ReadOptions& options) {
  return PointTable(table, options).read();
}

}  // namespace Atoll::geo
