#include "tsp/io/batch_line.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "tsp/io/tour_numbers.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::string_view kTourMark = "output";
// A table of points has a number, x, y and z at most.
constexpr std::size_t kMaxPointColumns = 4;

constexpr std::size_t kSampledLines = 32;
constexpr int kMinMatrixSide = 3;
// The one size at which a matrix has as many numbers as points have.
constexpr int kAmbiguousMatrixSide = 2;
// The line of a larger matrix could exceed kLongestLine, and so not be read again.
constexpr int kMaxWrittenMatrixSide = 1500;

// Whether the rows are, or begin, a matrix or its lower triangle: one number all along the diagonal.
bool is_matrix(const std::vector<std::vector<std::string_view>>& rows) {
  const bool is_whole = rows.size() < kSampledLines;
  if (rows.size() < 2 || (is_whole && rows.back().size() != rows.size())) return false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].size() <= row || parse_real(rows[row][row]) != parse_real(rows[0][0])) return false;
  }
  return true;
}

void append_cities(std::string& text, const Tour& tour) {
  for (const int city : tour) fmt::format_to(std::back_inserter(text), FMT_COMPILE("{} "), city + 1);
}

// Ends a line whose numbers are written.
void append_label(std::string& text, const Tour& tour, bool closed) {
  text.append(kTourMark).push_back(' ');
  append_cities(text, tour);
  if (closed) append_cities(text, {tour.front()});
  text.back() = '\n';
}

// Removes the numbers, and the mark if a tour follows.
std::vector<double> take_numbers(std::string_view& line) {
  std::vector<double> numbers;
  for (std::string_view word = take_word(line); !word.empty() && word != kTourMark; word = take_word(line)) {
    const std::optional<double> number = parse_real(word);
    if (!number)
      throw InputError(
          fmt::format("{} is not a finite number; write x1 y1 x2 y2 ..., with blanks between", quote(word)));
    numbers.push_back(*number);
  }
  return numbers;
}

// 0 unless the count is a square.
int side_of(std::size_t count) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(count)));
  return side * side == count ? static_cast<int>(side) : 0;
}

bool is_all_along_diagonal(const std::vector<double>& square, double number) {
  const std::size_t side = side_of(square.size());
  for (std::size_t at = 0; at < square.size(); at += side + 1) {
    if (square[at] != number) return false;
  }
  return true;
}

// The diagonal is all 0, or all a number that forbids it. Four numbers are two points.
bool is_flat_matrix(const std::vector<double>& numbers) {
  if (side_of(numbers.size()) < kMinMatrixSide || !is_all_along_diagonal(numbers, numbers.front()))
    return false;
  const auto [least, most] = std::ranges::minmax(numbers);
  return least >= 0 && least < most && (numbers.front() == 0 || numbers.front() == most);
}

// The size of a tour tells points from a matrix, even from one of nothing but zeros.
bool holds_matrix(const std::vector<double>& numbers, std::size_t tour_stops) {
  const auto tour_fits = [&](std::size_t cities) {
    return cities > 0 && (tour_stops == cities || tour_stops == cities + 1);
  };
  if (numbers.size() % 2 == 0 && tour_fits(numbers.size() / 2)) return false;
  const std::size_t side = side_of(numbers.size());
  return is_flat_matrix(numbers) || (tour_fits(side) && is_all_along_diagonal(numbers, 0));
}

std::string_view first_filled_line(std::string_view text) {
  text = trim(text);
  return trim(text.substr(0, text.find('\n')));
}

// Whether they stand between whole numbers or those with points, rather than marking decimals.
bool has_separating_commas(std::string_view line) {
  const std::vector<std::string_view> cells = split(line.substr(0, line.find(kTourMark)), ',');
  return cells.size() > 1 && trim(cells.back()).find_first_of(" \t") == std::string_view::npos &&
         std::all_of(cells.begin(), cells.end() - 1,
                     [](std::string_view cell) { return parse_real(trim(cell)).has_value(); });
}

std::string with_blanks(std::string_view text) {
  std::string copy(text);
  std::ranges::replace(copy, ',', ' ');
  return copy;
}

}  // namespace

BatchLine parse_batch_line(std::string_view line, TableFormat format) {
  if (line.find(',') != std::string_view::npos && has_separating_commas(line))
    return parse_batch_line(with_blanks(line), format);
  std::vector<double> numbers = take_numbers(line);
  const std::vector<double> stops = parse_city_numbers(line);
  BatchLine parsed;
  if (format == TableFormat::kMatrix ||
      (format == TableFormat::kAuto && holds_matrix(numbers, stops.size()))) {
    parsed.cities = side_of(numbers.size());
    if (parsed.cities == 0)
      throw InputError(fmt::format("there are {} distances; give n times n for n cities", numbers.size()));
    parsed.matrix = std::move(numbers);
  } else {
    if (numbers.empty() || numbers.size() % 2 != 0)
      throw InputError(
          fmt::format("there are {} coordinates; give an x and a y for each city", numbers.size()));
    for (std::size_t at = 0; at < numbers.size(); at += 2)
      parsed.points.push_back({numbers[at], numbers[at + 1]});
    parsed.cities = static_cast<int>(parsed.points.size());
  }
  if (stops.empty()) return parsed;
  NumberedTour numbered = tour_from_numbers(stops, parsed.cities);
  parsed.tour = std::move(numbered.tour);
  parsed.closed = numbered.closed;
  return parsed;
}

bool fits_batch_line(const Instance& instance) {
  if (instance.norm == Norm::kMatrix)
    return instance.size != kAmbiguousMatrixSide && instance.size <= kMaxWrittenMatrixSide;
  return instance.norm == Norm::kSphere || instance.heights.empty();
}

std::string format_batch_line(const std::vector<Point>& points, const Tour& tour, bool closed) {
  std::string text;
  for (const Point& point : points)
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{} {} "), point.x, point.y);
  append_label(text, tour, closed);
  return text;
}

std::string format_batch_line(const std::vector<double>& matrix, const Tour& tour, bool closed) {
  std::string text;
  for (const double distance : matrix) fmt::format_to(std::back_inserter(text), FMT_COMPILE("{} "), distance);
  append_label(text, tour, closed);
  return text;
}

std::string format_tour_line(const Tour& tour) {
  std::string text;
  append_cities(text, tour);
  if (!text.empty()) text.pop_back();
  return text + '\n';
}

// A faulty line must not decide, since it is to be refused by its number.
bool looks_like_batch_lines(std::string_view opening) {
  std::vector<std::vector<std::string_view>> rows;
  Lines lines(opening);
  while (rows.size() < kSampledLines) {
    std::optional<std::string_view> line = lines.next();
    if (!line) break;
    std::vector<std::string_view> words;
    for (std::string_view word = take_word(*line); !word.empty(); word = take_word(*line))
      words.push_back(word);
    if (!words.empty()) rows.push_back(std::move(words));
  }
  if (rows.empty()) return false;

  const std::vector<std::string_view>& first = rows.front();
  const auto is_number = [](std::string_view word) { return parse_real(word).has_value(); };
  if (is_number(first.front()) && std::ranges::count(first, kTourMark) > 0) return true;
  const std::size_t others = std::ranges::count_if(first, std::not_fn(is_number));
  if (others > (first.size() > kMaxPointColumns && is_number(first.front()) ? first.size() / 4 : 0))
    return false;

  const auto is_as_wide = [&](const auto& row) { return row.size() == first.size(); };
  const bool is_point_table = first.size() <= kMaxPointColumns && std::ranges::all_of(rows, is_as_wide);
  return !is_point_table && !is_matrix(rows);
}

// A data frame's first line numbers its columns, and an odd number of columns is no list of points.
bool may_be_batch_lines_with_commas(std::string_view opening) {
  const std::string_view first = first_filled_line(opening);
  const std::size_t width = std::ranges::count(first, ',') + 1;
  return has_separating_commas(first) && width % 2 == 0 && !first.starts_with("0,1,2,") &&
         looks_like_batch_lines(with_blanks(opening));
}

bool begins_with_matrix_line(std::string_view opening) {
  std::string_view first = first_filled_line(opening);
  try {
    return looks_like_batch_lines(opening) && is_flat_matrix(take_numbers(first));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace Atoll::tsp
