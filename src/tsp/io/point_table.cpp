#include "tsp/io/point_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "support/text.hpp"
#include "tsp/io/headings.hpp"

namespace Atoll::tsp {
namespace {

constexpr double kEarthRadius = 6371.0088;  // the mean, in kilometres

// Fractions that fit on the globe in one order or the other, and are not just points of a unit square.
bool may_be_degrees(const std::vector<Point>& points) {
  Point reach;
  bool fractional = false;
  for (const auto [x, y] : points) {
    reach = {std::max(reach.x, std::abs(x)), std::max(reach.y, std::abs(y))};
    fractional |= x != std::trunc(x) && y != std::trunc(y);
  }
  const auto [less, more] = std::minmax(reach.x, reach.y);
  return fractional && less <= 90 && more <= 180 && more > 1;
}

// Data frames head their unnamed columns 0, 1 and so on.
bool numbers_columns(const Row& row, std::size_t first) {
  return row.cells.size() == first + 2 && row[first] == "0" && row[first + 1] == "1";
}

class PointTable {
 public:
  PointTable(const Table& table, const ReadOptions& options) : table_(table), body_(table.rows()) {
    find_header();
    if (body_.empty()) table.fail(header_, "no cities follow the header; give one a row");
    if (body_.size() > kMaxCities)
      table.fail(body_[kMaxCities], fmt::format("the limit is {} cities", kMaxCities));
    choose_columns(options);
    if (is_labelled_as_totals(body_.back()) && ends_with_sums())
      table.fail(body_.back(), "this row adds up the others and is no city; remove it");
  }

  ParseResult read() const {
    Instance instance;
    instance.size = static_cast<int>(body_.size());
    instance.rounded = false;
    const std::optional<std::size_t> names = name_column();
    for (const Row& row : body_) {
      check_width(row);
      instance.shown.push_back({coordinate(row, 0), coordinate(row, 1)});
      if (axes_.size() == 3) instance.heights.push_back(coordinate(row, 2));
      if (names) instance.names.emplace_back(row[*names]);
    }
    std::vector<std::string> warnings = doubts(instance.shown);
    if (!globe_) table_.rule_out_thousands(warnings);
    instance.points = instance.shown;
    if (globe_) instance.wrap_round_sphere(kEarthRadius, std::numbers::pi);
    Columns numbers = axes_;
    for (std::size_t& number : numbers) ++number;
    return {std::move(instance),
            fmt::format("{} in columns {}", globe_ ? "latitude and longitude" : "points",
                        fmt::join(numbers, ", ")),
            std::move(warnings)};
  }

 private:
  // Readings that are sound, but may not be the one that was meant.
  std::vector<std::string> doubts(const std::vector<Point>& points) const {
    std::vector<std::string> found;
    if (plane_assumed_ && may_be_degrees(points)) {
      found.emplace_back(
          "these could be latitudes and longitudes, and are read as x and y; settle it with "
          "tsp.format=latlon or tsp.format=xy");
    }
    if (header_.cells.empty() && numbers_columns(body_.front(), 0)) {
      found.push_back(fmt::format(
          "line {} is read as a city; if it only numbers the columns, change it to x,y", body_.front().line));
    }
    if (!passed_over_.empty())
      found.push_back(
          fmt::format("{} is not read as a coordinate; settle it with tsp.columns", quote(passed_over_)));
    // The last corner of a rectangle at the origin adds up the others too.
    if (points.size() > 4 && points.back().x != 0 && points.back().y != 0 && ends_with_sums()) {
      found.push_back(fmt::format("line {} is read as a city; if it only adds up the others, remove it",
                                  body_.back().line));
    }
    return found;
  }

  // A row with any number in it is taken for a city, so that a damaged first city cannot pass for a title.
  void find_header() {
    if (const Row* const named = coordinate_header(table_)) {
      header_ = *named;
      body_ = body_.subspan(named - body_.data() + 1);
    }
    if (header_.cells.empty() && body_.front()[0].empty() && numbers_columns(body_.front(), 1)) {
      header_ = body_.front();
      body_ = body_.subspan(1);
    }
    const bool named = !header_.cells.empty();
    for (; !named && !body_.empty(); body_ = body_.subspan(1)) {
      const Row& row = body_.front();
      const bool counts_rows =
          row.cells.size() == 1 && parse_cell(row[0]) == static_cast<double>(body_.size() - 1);
      if (row.numbers() > 0 && !counts_rows && !row[0].starts_with('#')) break;
      if (row.numbers() >= 2 && row[0] != "#") break;
      header_ = body_.size() > 1 && row.cells.size() == body_[1].cells.size() ? row : Row{row.line, {}};
    }
    if (body_.empty() && !named)
      table_.fail(table_.rows().front(),
                  "no row has two numbers; give a TSPLIB file, points, or a distance matrix");
    if (header_[0] == "#" && !body_.empty() && header_.cells.size() > body_.front().cells.size())
      header_.cells.erase(header_.cells.begin());
    if (!body_.empty() && body_.back().cells.size() == 1 && body_.back()[0] == "EOF")
      body_ = body_.first(body_.size() - 1);
  }

  void choose_columns(const ReadOptions& options) {
    const Columns plane = options.format == TableFormat::kGlobe ? Columns() : plane_columns(header_);
    const Columns globe = options.format == TableFormat::kPlane ? Columns() : globe_columns(header_);
    globe_ = options.format == TableFormat::kGlobe;
    if (!options.columns.empty()) {
      axes_ = requested_columns(options.columns);
      if (options.format != TableFormat::kPlane) heed_headings();
    } else if (plane.size() + globe.size() > 2) {
      table_.fail(
          header_,
          "several columns could be the coordinates; choose them with tsp.columns, as in tsp.columns=x,y");
    } else if (!globe.empty()) {
      axes_ = globe;
      globe_ = true;
    } else if (!plane.empty()) {
      axes_ = plane;
      const Columns z = columns_named(header_, {"Z"});
      if (z.size() == 1 && is_height(header_, z.front(), plane.front())) {
        axes_.push_back(z.front());
      } else if (!z.empty()) {
        passed_over_ = header_[z.front()];
      }
    } else {
      axes_ = numeric_columns();
      if (options.format == TableFormat::kAuto) refuse_half_a_place();
      // Maps call the longitude x.
      if (const Columns xy = plane_columns(header_); globe_ && xy.size() == 2) axes_ = {xy[1], xy[0]};
    }
    plane_assumed_ =
        options.format == TableFormat::kAuto && !globe_ && plane_columns(chosen_headings()).empty();
    if (axes_.size() != 2 && (globe_ || axes_.size() != 3 || (options.columns.empty() && plane.empty()))) {
      table_.fail(
          body_.front(),
          fmt::format("{} column(s) could be coordinates where 2 are needed; choose them with tsp.columns, "
                      "as in tsp.columns=2,3, or set tsp.format=matrix",
                      axes_.size()));
    }
  }

  Row chosen_headings() const {
    Row headings;
    for (const std::size_t column : axes_) headings.cells.push_back(header_[column]);
    return headings;
  }

  // Columns that the user chose are on the globe if their headings say so.
  void heed_headings() {
    const Columns globe = globe_columns(chosen_headings());
    if (globe.size() != 2 || axes_.size() != 2) return;
    axes_ = {axes_[globe[0]], axes_[globe[1]]};
    globe_ = true;
  }

  void refuse_half_a_place() const {
    if (!latitudes(chosen_headings()).empty() || !longitudes(chosen_headings()).empty())
      table_.fail(
          header_,
          "only one of latitude and longitude is named; name the other, or set tsp.format and tsp.columns");
  }

  Columns requested_columns(std::string_view request) const {
    Columns columns;
    for (const std::string_view part : split(request, ',')) {
      const auto named = std::ranges::find(header_.cells, to_upper(trim(part)), to_upper);
      const std::int64_t number = named != header_.cells.end() ? named - header_.cells.begin() + 1
                                                               : parse_integer(trim(part)).value_or(0);
      if (number < 1 || std::ranges::count(columns, number - 1) > 0) {
        table_.fail(table_.rows().front(), fmt::format("tsp.columns asks for {}, which is no further column "
                                                       "here; give a name from the header or a number from 1",
                                                       quote(part)));
      }
      columns.push_back(number - 1);
    }
    return columns;
  }

  // Those that mostly hold numbers, but for a first one that counts the rows.
  Columns numeric_columns() const {
    const std::span<const Row> sample = body_.first(std::min<std::size_t>(body_.size(), 100));
    Columns columns;
    for (std::size_t column = 0; column < std::max(body_.front().cells.size(), body_.back().cells.size());
         ++column) {
      const auto numbers =
          std::ranges::count_if(sample, [&](const Row& row) { return parse_cell(row[column]).has_value(); });
      if (2 * numbers >= std::ssize(sample)) columns.push_back(column);
    }
    if (columns.size() == 3 && counts_rows(columns.front())) columns.erase(columns.begin());
    return columns;
  }

  bool ends_with_sums() const {
    return body_.size() > 2 && std::ranges::all_of(axes_, [&](std::size_t column) {
             double sum = 0;
             for (const Row& row : body_.first(body_.size() - 1)) sum += parse_cell(row[column]).value_or(0);
             return adds_up_to(sum, parse_cell(body_.back()[column]).value_or(0));
           });
  }

  bool is_labelled_as_totals(const Row& row) const {
    const std::optional<std::size_t> names = name_column();
    return (names && row[*names].empty() && !body_.front()[*names].empty()) ||
           std::ranges::any_of(row.cells, is_total);
  }

  bool counts_rows(std::size_t column) const {
    double expected = parse_cell(body_.front()[column]) == 0 ? 0 : 1;
    return std::ranges::all_of(body_, [&](const Row& row) { return parse_cell(row[column]) == expected++; });
  }

  std::optional<std::size_t> name_column() const {
    const auto is_free = [&](std::size_t column) { return std::ranges::count(axes_, column) == 0; };
    for (const Names names :
         {Names{"NAME"}, Names{"LABEL", "STOP", "PLACE", "CITY", "TOWN", "LOCATION", "ADDRESS"}}) {
      for (const std::size_t column : columns_named(header_, names)) {
        if (is_free(column)) return column;
      }
    }
    const Row& first = body_.front();
    for (std::size_t column = 0; column < first.cells.size(); ++column) {
      if (!first[column].empty() && !parse_cell(first[column])) return column;
    }
    const Columns ids = columns_named(header_, {"ID"});
    return !ids.empty() && is_free(ids.front()) ? std::optional(ids.front()) : std::nullopt;
  }

  // A separator inside an unquoted cell shifts the columns after it.
  void check_width(const Row& row) const {
    const Row& model = header_.cells.empty() ? body_.front() : header_;
    const auto is_number = [](std::string_view cell) { return parse_cell(cell).has_value(); };
    if (row.cells.size() > model.cells.size() &&
        std::any_of(row.cells.begin() + std::ssize(model.cells), row.cells.end(), is_number)) {
      table_.fail(
          row, fmt::format("this row has {} cells and line {} has {}; quote any cell that holds a separator",
                           row.cells.size(), model.line, model.cells.size()));
    }
  }

  double coordinate(const Row& row, int axis) const {
    const double value = table_.number(row, axes_[axis]);
    const double limit = !globe_ ? kLargestCoordinate : axis == 0 ? 90 : 360;
    if (std::abs(value) > limit) {
      table_.fail(
          row, fmt::format("{} is beyond the limit of {:g} for a {}; check it, and tsp.columns", value, limit,
                           !globe_     ? "coordinate"
                           : axis == 0 ? "latitude"
                                       : "longitude"));
    }
    return value;
  }

  const Table& table_;
  Row header_;  // without cells if there is none
  std::span<const Row> body_;
  Columns axes_;
  bool globe_ = false;
  bool plane_assumed_ = false;    // for want of any heading or key that says so
  std::string_view passed_over_;  // a heading that may or may not be z
};

}  // namespace

ParseResult read_point_table(const Table& table, const ReadOptions& options) {
  return PointTable(table, options).read();
}

}  // namespace Atoll::tsp
