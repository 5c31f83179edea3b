// A table as a square matrix of distances from row to column, with or without labels.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>

#include "geo/io/coordinate_columns.hpp"
#include "geo/io/distances.hpp"
#include "geo/io/formats.hpp"
#include "geo/io/table_numbers.hpp"
#include "io/headings.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

// Where the distances and their labels lie in the table.
struct Grid {
  std::span<const Row> rows;
  const Row* header = nullptr;
  std::size_t first_column = 0;  // 1 if the rows begin with a name or their own number
  bool has_row_names = false;

  std::size_t size() const { return rows.size(); }
  std::string_view cell(std::size_t row, std::size_t column) const {
    return rows[row][first_column + column];
  }
  // The header may or may not have a corner cell.
  std::string_view heading(std::size_t column) const { return (*header)[header->width() - size() + column]; }
  bool header_fits() const { return header->width() == size() || header->width() == size() + 1; }
};

// What is left of a label in a data frame: R heads columns X17 and Bad.Ems, and pandas turns 17 into 17.0.
std::string loose_key(std::string_view label) {
  if (label.starts_with('X') && is_number(label.substr(1))) label.remove_prefix(1);
  if (const std::optional<double> number = parse_real(label)) return fmt::format("{}", *number);
  std::string key = to_upper(label);
  std::erase_if(key, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return key;
}

Columns match_keys(const Grid& grid, std::string (*key_of)(std::string_view)) {
  std::multimap<std::string, std::size_t> unmatched;  // equal labels keep their order
  for (std::size_t column = 0; column < grid.size(); ++column)
    unmatched.emplace(key_of(grid.heading(column)), column);
  Columns columns;
  for (const Row& row : grid.rows) {
    const std::string label = key_of(row[0]);
    const auto match = unmatched.lower_bound(label);
    if (match == unmatched.end() || match->first != label) return {};
    columns.push_back(match->second);
    unmatched.erase(match);
  }
  return columns;
}

// For each row, the column that has its label. Empty unless the rows and the header list the same labels.
Columns match_labels(const Grid& grid) {
  if (grid.header == nullptr || grid.size() < 2 || !grid.header_fits()) return {};
  const Columns exact = match_keys(grid, to_upper);
  return exact.empty() && grid.size() > 2 ? match_keys(grid, loose_key) : exact;
}

// Whether the first row and column are labels that happen to be numbers. They agree in a symmetric matrix
// without labels too, but its corner is a cell of the diagonal like any other.
bool has_numeric_labels(const Table& table, const Grid& grid) {
  if (!grid.header_fits() || grid.size() < 2) return false;
  const Columns columns = match_labels(grid);
  const bool labels_match = !columns.empty();
  if (grid.header->width() == grid.size()) return labels_match && grid.rows.back().cells.size() > grid.size();
  const std::string_view corner = (*grid.header)[0];
  if (!corner.empty() && !is_label(corner)) {
    // An array needs a number in its corner. The labels show by leading to zeros that the diagonal lacks.
    bool has_plain_diagonal = parse_number(corner) == 0;
    for (std::size_t place = 0; place < columns.size(); ++place) {
      if (parse_number(grid.cell(place, columns[place])) != 0) return false;
      has_plain_diagonal &= parse_number(grid.cell(place, place)) == 0;
    }
    return columns.size() > 2 && !has_plain_diagonal;
  }
  for (std::size_t place = 0; place < grid.size(); ++place) {
    if (grid.cell(place, place) != corner) return labels_match || !is_label(grid.rows.front()[0]);
  }
  if (labels_match && corner.empty())
    table.fail(*grid.header, "this row could be labels or distances; put zeros on the diagonal");
  return labels_match;
}

Grid find_grid(const Table& table) {
  const std::span<const Row> rows = table.body();
  const Row& first = rows.front();
  const Grid labelled_by_first_row{rows.subspan(1), &first, 1, true};
  if (has_numeric_labels(table, labelled_by_first_row)) return labelled_by_first_row;
  const bool numbers_columns = first.width() > 2 && (counts_up(first, 0, 0) || counts_up(first, 0, 1));
  if (numbers_columns && first.width() + 1 == rows.size()) return {rows.subspan(1), &first};

  const Grid labelled{rows, table.header().cells.empty() ? &table.row_above_body() : &table.header(), 1,
                      true};
  if (!match_labels(labelled).empty()) return labelled;
  const Row* const header = labelled.header_fits() ? labelled.header : nullptr;
  if (std::ranges::all_of(rows, [](const Row& row) { return is_label(row[0]); }))
    return {rows, header, 1, true};
  const bool numbered =
      header != nullptr && rows.size() > 2 && rows.back().width() == rows.size() + 1 && numbers_rows(rows, 0);
  return {rows, header, numbered ? 1U : 0U};
}

bool looks_like_matrix(const Table& table, const Grid& grid, const ReadOptions& options) {
  if (grid.has_row_names && !match_labels(grid).empty()) return true;
  if (names_coordinates(table.header())) return false;
  std::size_t width = 0;
  std::size_t empty_diagonal = 0;
  for (std::size_t row = 0; row < grid.size(); ++row) {
    width = std::max(width, grid.rows[row].width() - grid.first_column);
    const std::string_view cell = grid.cell(row, row);
    if (is_blank_distance(cell) || is_missing(cell) || parse_number(cell) == 0) ++empty_diagonal;
  }
  if (width == 2 && grid.size() == 2 && empty_diagonal == 2)
    table.fail(grid.rows.front(), points_or_matrix(options));
  // A wide table with nothing on its diagonal is a matrix even if it is cut short.
  const bool is_square = width > 3 && width == grid.size() && !grid.cell(width - 1, width - 1).empty();
  return (width >= 3 && empty_diagonal == grid.size()) || (is_square && grid.header == nullptr);
}

// Totals may close the rows, the columns or both. Two sums confirm a label, and all of them need none.
void refuse_totals(const Table& table) {
  const std::span<const Row> rows = table.body();
  const Row& last = rows.back();
  const auto value = [](std::string_view cell) { return parse_number(cell).value_or(0); };
  const bool is_called_total = is_total_label(last[0]) || (last[0].empty() && is_label(rows[0][0]));
  if (is_called_total ? rows.size() < 3 : std::min(rows.size(), last.width()) < 4) return;
  for (std::size_t column = 1; column < (is_called_total ? 3 : last.width()); ++column) {
    double sum = 0;
    for (const Row& row : rows.first(rows.size() - 1)) sum += value(row[column]);
    const double total = value(last[column]);
    const double without_first = sum - value(rows[0][column]);  // which may be a label
    if (total == 0 || !(adds_up_to(sum, total) || adds_up_to(without_first, total))) return;
  }
  table.fail(rows.back(), fmt::format("{}, and any column of them", kRowOfTotals));
}

// A blank stands for its mirror image only if its whole triangle is blank. Otherwise something is missing.
void check_shape(const Table& table, const Grid& grid, const Columns& columns) {
  const auto is_blank_at = [&](std::size_t from, std::size_t to) {
    return is_blank_distance(grid.cell(from, columns[to]));
  };
  const bool upper_is_blank = grid.size() < 2 || is_blank_at(0, 1);
  const bool lower_is_blank = !upper_is_blank && is_blank_at(1, 0);
  for (std::size_t from = 0; from < grid.size(); ++from) {
    const Row& row = grid.rows[from];
    if (const std::size_t width = row.width() - grid.first_column; width > grid.size()) {
      table.fail(row, fmt::format("this row has {} distances, but the matrix has {} rows; make it square, "
                                  "without totals",
                                  width, grid.size()));
    }
    for (std::size_t to = 0; to < grid.size(); ++to) {
      if (to == from || is_blank_at(from, to) == (to > from ? upper_is_blank : lower_is_blank)) continue;
      table.fail(row, fmt::format("column {} leaves a triangle of the matrix partly empty; fill it, with inf "
                                  "where there is no road",
                                  grid.first_column + columns[to] + 1));
    }
  }
}

ParseResult read_grid(const Table& table, const Grid& grid, const ReadOptions& options) {
  const std::size_t size = grid.size();
  if (size > kMaxMatrixPlaces) table.fail(grid.rows[kMaxMatrixPlaces], matrix_limit());
  Columns columns = grid.has_row_names ? match_labels(grid) : Columns();
  const bool labels_differ =
      columns.empty() && grid.has_row_names && grid.header != nullptr && size > 1 &&
      !(is_label(grid.rows[0][0]) && counts_up(*grid.header, grid.header->width() - size, 0));
  if (columns.empty()) {
    columns.resize(size);
    std::iota(columns.begin(), columns.end(), 0);
  }
  check_shape(table, grid, columns);
  if (labels_differ) {
    std::size_t place = 0;
    while (to_upper(grid.heading(place)) == to_upper(grid.rows[place][0])) ++place;
    table.fail(
        *grid.header,
        fmt::format("the columns' labels differ from the rows', first at {}; list the same places in both",
                    quote(grid.rows[place][0])));
  }

  TableNumbers numbers(table, options);
  numbers.for_each_row(size, size, [&](TableNumbers& reader, std::size_t from) {
    for (std::size_t to = 0; to < size; ++to) {
      if (to != from) reader.observe(grid.cell(from, columns[to]));
    }
  });
  std::vector<double> distances(size * size);
  numbers.for_each_row(size, size, [&](TableNumbers& reader, std::size_t from) {
    for (std::size_t to = 0; to < size; ++to) {
      distances[from * size + to] = to == from
                                        ? parse_number(grid.cell(from, columns[to])).value_or(0)
                                        : reader.distance(grid.rows[from], grid.first_column + columns[to]);
    }
  });
  ParseResult result = result_from(std::move(distances), size, "a distance matrix", options);
  for (std::size_t place = 0; place < size && (grid.has_row_names || grid.header != nullptr); ++place)
    result.places.names.emplace_back(grid.has_row_names ? grid.rows[place][0] : grid.heading(place));
  return result;
}

}  // namespace

std::optional<ParseResult> read_matrix_table(const Table& table, const ReadOptions& options) {
  const bool declared = options.format == TableFormat::kMatrix;
  if (!declared && (options.format != TableFormat::kAuto || !options.columns.empty())) return std::nullopt;
  if (!names_coordinates(table.header())) refuse_totals(table);
  const Grid grid = find_grid(table);
  if (!declared && !looks_like_matrix(table, grid, options)) return std::nullopt;
  return read_grid(table, grid, options);
}

}  // namespace Atoll::geo
