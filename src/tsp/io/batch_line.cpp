#include "tsp/io/batch_line.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "engine/evolution/permutation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::string_view kTourMark = "output";
// A table of points has a number, x, y and z at most.
constexpr std::size_t kMaxPointColumns = 4;

constexpr std::size_t kSampledLines = 32;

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

}  // namespace

BatchLine parse_batch_line(std::string_view line) {
  std::vector<double> numbers;
  std::string_view word = take_word(line);
  for (; !word.empty() && word != kTourMark; word = take_word(line)) {
    const std::optional<double> number = parse_real(word);
    if (!number) {
      throw InputError(
          fmt::format("{} is not a finite number; write x1 y1 x2 y2 ..., with blanks between", quote(word)));
    }
    numbers.push_back(*number);
  }
  if (numbers.empty() || numbers.size() % 2 != 0) {
    throw InputError(
        fmt::format("there are {} coordinates; give an x and a y for each city", numbers.size()));
  }
  BatchLine parsed;
  for (std::size_t at = 0; at < numbers.size(); at += 2)
    parsed.points.push_back({numbers[at], numbers[at + 1]});
  if (word != kTourMark) return parsed;
  parsed.tour = parse_tour_line(line, static_cast<int>(parsed.points.size()));
  for (std::size_t city = 0; city < parsed.tour.size(); ++city) take_word(line);
  parsed.closed = !trim(line).empty();
  return parsed;
}

Tour parse_tour_line(std::string_view line, int cities) {
  Tour tour;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    const std::int64_t number = parse_integer(word).value_or(0);
    if (number < 1 || number > cities) {
      throw InputError(
          fmt::format("the tour has the city {}; give numbers from 1 to {}", quote(word), cities));
    }
    tour.push_back(static_cast<int>(number - 1));
  }
  if (std::ssize(tour) == cities + 1 && tour.front() == tour.back()) tour.pop_back();
  if (std::ssize(tour) != cities || !is_permutation(tour.data(), cities)) {
    throw InputError(
        fmt::format("the tour does not visit each of the {} cities once; correct or remove it", cities));
  }
  return tour;
}

std::string format_batch_line(const std::vector<Point>& points, const Tour& tour, bool closed) {
  std::string text;
  for (const Point& point : points)
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{} {} "), point.x, point.y);
  text.append(kTourMark).push_back(' ');
  append_cities(text, tour);
  if (closed) append_cities(text, {tour.front()});
  text.back() = '\n';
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

}  // namespace Atoll::tsp
