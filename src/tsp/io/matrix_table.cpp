#include "tsp/io/matrix_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

struct Shape {
  std::span<const Row> body;
  std::size_t first_column = 0;  // 1 when rows have labels
  const Row* header = nullptr;
  bool has_row_names = false;  // as opposed to mere numbers, under a header with names

  std::size_t size() const { return body.size(); }
  std::string_view cell(std::size_t row, std::size_t column) const {
    return body[row][first_column + column];
  }
  // The header may or may not have a corner cell.
  std::string_view heading(std::size_t column) const {
    return (*header)[header->cells.size() - size() + column];
  }
};

bool is_blank(std::string_view cell) { return cell.empty() || cell == "-"; }
bool is_infinite(std::string_view cell) { return to_upper(cell) == "INF" || to_upper(cell) == "INFINITY"; }
bool is_text(std::string_view cell) { return !is_blank(cell) && !is_infinite(cell) && !parse_cell(cell); }

// Numbers can be labels too, if the first row and the first column list the same ones.
bool repeats_labels(const Shape& shape) {
  if (shape.size() < 2 || shape.header->cells.size() < shape.size()) return false;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (to_upper(shape.heading(i)) != to_upper(shape.body[i][0])) return false;
  }
  return true;
}

// Whether the first row and column are labels that happen to be numbers. In a symmetric matrix without labels
// they agree too, but its corner is a distance.
bool is_numbered(const Table& table, const Shape& shape) {
  const Row& header = *shape.header;
  if (!repeats_labels(shape) || header.cells.size() > shape.size() + 1) return false;
  if (header.cells.size() == shape.size()) return parse_cell(shape.cell(0, 0)).value_or(0) == 0;
  if (header[0].empty() && shape.cell(0, 0).empty())
    table.fail(header, "this row could be labels or distances; put zeros on the diagonal");
  return header[0].empty() || is_text(header[0]);
}

// Data frames number their rows and unnamed columns from 0 or 1.
template <class CellAt>
bool counts_up(std::size_t size, const CellAt& cell_at) {
  const std::int64_t first = cell_at(0) == "0" ? 0 : 1;
  for (std::size_t i = 0; i < size; ++i) {
    if (cell_at(i) != std::to_string(first + i)) return false;
  }
  return size > 2;
}

bool opens_with_title(std::span<const Row> rows) {
  if (rows.size() < 2) return false;
  const std::size_t width = rows[0].cells.size();
  const bool over_header = is_text(rows[0][0]) && rows[1].numbers() == 0 && rows[1].cells.size() > width + 1;
  return rows[0].numbers() == 0 || over_header || (width == 1 && rows[1].cells.size() > 2);
}

Shape shape_of(const Table& table) {
  std::span<const Row> rows = table.rows();
  const Row* header = nullptr;
  for (; opens_with_title(rows); rows = rows.subspan(1)) header = &rows.front();
  const Row& first = rows.front();
  const Shape numbered{rows.subspan(1), 1, &first, true};
  if (is_numbered(table, numbered)) return numbered;
  if (first.cells.size() + 1 == rows.size() &&
      counts_up(first.cells.size(), [&](std::size_t i) { return first[i]; }))
    return {rows.subspan(1), 0, &first};

  if (header != nullptr && (header->cells.size() < rows.size() || header->cells.size() > rows.size() + 1))
    header = nullptr;
  if (std::ranges::all_of(rows, [](const Row& row) { return is_text(row[0]); }))
    return {rows, 1, header, true};
  const bool counted = header != nullptr && rows.back().cells.size() == rows.size() + 1 &&
                       counts_up(rows.size(), [&](std::size_t i) { return rows[i][0]; });
  return {rows, counted ? 1U : 0U, header};
}

bool looks_like_matrix(const Table& table, const Shape& shape) {
  std::size_t width = 0;
  std::size_t empty_diagonal = 0;
  for (std::size_t row = 0; row < shape.size(); ++row) {
    width = std::max(width, shape.body[row].cells.size() - shape.first_column);
    empty_diagonal += is_blank(shape.cell(row, row)) || parse_cell(shape.cell(row, row)) == 0;
  }
  const auto heads_a_column = [&](const Row& row) {
    return std::ranges::count(shape.header->cells, row[0]) > 0;
  };
  if (shape.header != nullptr && shape.has_row_names && shape.size() > 1 &&
      (repeats_labels(shape) || std::ranges::all_of(shape.body, heads_a_column)))
    return true;
  if (width == 2 && shape.size() == 2 && empty_diagonal == 2) {
    table.fail(shape.body.front(),
               "this could be two points or a matrix; set tsp.format to xy, latlon or matrix");
  }
  // A wide table with nothing on its diagonal is a matrix even if it is cut short.
  const bool square = width == shape.size() && !shape.cell(width - 1, width - 1).empty();
  return width >= 3 && (empty_diagonal == shape.size() || (width > 3 && square && shape.header == nullptr));
}

double distance_at(const Table& table, const Shape& shape, std::size_t row, std::size_t column) {
  if (row == column) return 0;
  // One triangle is enough.
  if (is_blank(shape.cell(row, column)) && !is_blank(shape.cell(column, row))) std::swap(row, column);
  if (is_infinite(shape.cell(row, column))) return kNoRoad;
  const double distance = table.number(shape.body[row], shape.first_column + column);
  if (distance < 0)
    table.fail(shape.body[row],
               fmt::format("the distance {} is negative; write inf where there is no road", distance));
  return std::min(distance, kNoRoad);
}

// A blank stands for its mirror image only if its whole triangle is blank. Otherwise something is missing.
void check_cells(const Table& table, const Shape& shape) {
  const bool has_upper = shape.size() > 1 && !is_blank(shape.cell(0, 1));
  const bool has_lower = shape.size() > 1 && (!is_blank(shape.cell(1, 0)) || !has_upper);
  for (std::size_t row = 0; row < shape.size(); ++row) {
    const std::size_t width = shape.body[row].cells.size() - shape.first_column;
    if (width > shape.size()) {
      table.fail(shape.body[row],
                 fmt::format("this row has {} distances, but the matrix has {} rows; make it square", width,
                             shape.size()));
    }
    for (std::size_t column = 0; column < shape.size(); ++column) {
      if (column != row && is_blank(shape.cell(row, column)) == (column > row ? has_upper : has_lower)) {
        table.fail(shape.body[row], fmt::format("column {} leaves a triangle of the matrix partly empty; "
                                                "fill it, with inf where there is no road",
                                                shape.first_column + column + 1));
      }
    }
  }
}

// Numerical libraries pad a triangle with zeros. Returns whether one was found, and filled from the other.
bool mirror_padded_triangle(std::vector<double>& matrix, std::size_t size) {
  bool has_upper = false;
  bool has_lower = false;
  for (std::size_t at = 0; at < matrix.size() && !(has_upper && has_lower); ++at) {
    if (matrix[at] != 0) (at % size > at / size ? has_upper : has_lower) = true;
  }
  if (size < 3 || has_upper == has_lower) return false;
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < row; ++column)
      matrix[column * size + row] = matrix[row * size + column] += matrix[column * size + row];
  }
  return true;
}

bool ends_with_sum(const std::vector<double>& matrix, std::size_t size) {
  const std::span<const double> row = std::span(matrix).first(size);
  return adds_up_to(std::accumulate(row.begin(), row.end() - 1, 0.0), row.back());
}

}  // namespace

std::optional<ParseResult> read_matrix_table(const Table& table, bool declared) {
  const Shape shape = shape_of(table);
  if (!declared && !looks_like_matrix(table, shape)) return std::nullopt;
  const std::size_t size = shape.size();
  if (size > kMaxMatrixCities)
    table.fail(shape.body[kMaxMatrixCities],
               fmt::format("a matrix is limited to {} cities; give coordinates", kMaxMatrixCities));
  check_cells(table, shape);
  if (shape.header != nullptr && shape.has_row_names && size > 1 && !repeats_labels(shape)) {
    table.fail(*shape.header,
               "the columns' labels differ from the rows'; list the cities in the same order in both");
  }

  ParseResult reading{{}, "a distance matrix"};
  Instance& instance = reading.instance;
  instance.size = static_cast<int>(size);
  instance.norm = Norm::kMatrix;
  instance.matrix.reserve(size * size);
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < size; ++column)
      instance.matrix.push_back(distance_at(table, shape, row, column));
    if (shape.has_row_names) {
      instance.names.emplace_back(shape.body[row][0]);
    } else if (shape.header != nullptr) {
      instance.names.emplace_back(shape.heading(row));
    }
  }
  table.rule_out_thousands(reading.warnings);
  if (mirror_padded_triangle(instance.matrix, size)) {
    reading.warnings.emplace_back(
        "one triangle of the matrix is all zeros, so the other is read in both directions; "
        "if those roads really cost nothing, give a TSPLIB file of TYPE ATSP");
  }
  if (size > 2 && !instance.names.empty() && is_total(instance.names.back()) &&
      ends_with_sum(instance.matrix, size))
    table.fail(shape.body.back(), "this row adds up the others and is no city; remove it and its column");
  constexpr double kLargestWhole = 1e8;  // keeps any tour, missing roads and all, from overflowing
  instance.rounded = std::ranges::all_of(instance.matrix, [](double entry) {
    return entry == kNoRoad || (entry == std::trunc(entry) && entry <= kLargestWhole);
  });
  return reading;
}

}  // namespace Atoll::tsp
