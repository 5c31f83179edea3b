#include "tsp/io/tour_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geo/io/tsplib_document.hpp"
#include "io/headings.hpp"
#include "io/input_file.hpp"
#include "io/table.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::string_view kOpenRoute = "Open route of length";
constexpr std::size_t kNumbersPerEdge = 3;  // from, to and length

// A number as the file gives it.
struct Listed {
  double number;
  std::int64_t line;
};

std::vector<Listed> read_numbers(geo::Tokeniser words) {
  std::vector<Listed> numbers;
  while (!words.list_ends()) {
    const double number = words.real("a city's number");
    numbers.push_back({number, words.line()});
  }
  return numbers;
}

// A list as Python or JSON prints it is read like any other.
std::vector<Listed> read_bare_numbers(std::string text, const std::filesystem::path& file) {
  std::ranges::replace_if(
      text, [](char letter) { return letter == ',' || letter == '[' || letter == ']'; }, ' ');
  return read_numbers(geo::Tokeniser(file, {text, 1}));
}

// Concorde writes the number of cities first. linkern writes it twice, and then the edges in their order.
void remove_solver_framing(std::vector<Listed>& numbers, std::size_t cities,
                           const std::filesystem::path& file) {
  if (numbers.size() <= cities || numbers.front().number != static_cast<double>(cities)) return;
  if (numbers.size() == cities + 1 && numbers.back().number != numbers.front().number)
    numbers.erase(numbers.begin());
  if (numbers.size() != 2 + kNumbersPerEdge * cities) return;
  std::vector<Listed> origins;
  for (std::size_t edge = 2; edge < numbers.size(); edge += kNumbersPerEdge) {
    if (edge > 2 && numbers[edge].number != numbers[edge - kNumbersPerEdge + 1].number)
      throw InputError(file, numbers[edge].line,
                       "this edge does not begin where the last ends; list them in order");
    origins.push_back(numbers[edge]);
  }
  numbers = std::move(origins);
}

// The column `city` of route.csv, or nothing for another file.
std::optional<std::vector<Listed>> read_route_table(std::string_view text,
                                                    const std::filesystem::path& file) {
  const auto is_header = [](const Row& row) {
    return find_column(row, "order", 0) && find_column(row, "city", 0);
  };
  Table table(text, file, [&](const Row& row) { return is_header(row) ? kProofOfHeader : 0; });
  if (!is_header(table.header())) return std::nullopt;
  table.read_all(geo::kMaxPlaces + 1);
  const std::size_t order = find_column(table.header(), "order", 0).value_or(0);
  const std::size_t city = find_column(table.header(), "city", 0).value_or(0);
  std::vector<Listed> numbers;
  double previous_place = -1;
  for (const Row& row : table.body()) {
    const double place = parse_real(row[order]).value_or(-1);
    if (place <= std::exchange(previous_place, place))
      table.fail(row, "the column `order` does not rise here; sort the rows by it, or number them anew");
    const std::optional<double> number = parse_real(row[city]);
    if (!number) table.fail(row, fmt::format("{} is not a city's number", quote(row[city])));
    numbers.push_back({*number, row.line});
  }
  return numbers;
}

Tour to_tour(std::vector<Listed> numbers, int cities, const std::filesystem::path& file) {
  if (std::ssize(numbers) == cities + 1 && numbers.front().number == numbers.back().number)
    numbers.pop_back();
  const int first = std::ranges::count(numbers, 0, &Listed::number) > 0 ? 0 : 1;
  const int last = first + cities - 1;
  Tour tour;
  std::vector<bool> seen(cities);
  for (const auto [number, line] : numbers) {
    if (number < first || number > last || number != std::trunc(number))
      throw InputError(file, line,
                       fmt::format("there is no city {}; they run from {} to {}", number, first, last));
    const int city = static_cast<int>(number) - first;
    if (seen[city])
      throw InputError(file, line, fmt::format("city {} is visited twice; a tour visits each once", number));
    seen[city] = true;
    tour.push_back(city);
  }
  if (std::ssize(tour) == cities) return tour;
  throw InputError(file, numbers.empty() ? 1 : numbers.back().line,
                   fmt::format("the tour visits {} of the {} cities; city {} is missing", tour.size(), cities,
                               std::find(seen.begin(), seen.end(), false) - seen.begin() + first));
}

}  // namespace

TourFile parse_tour(std::string_view text, const std::filesystem::path& file, int cities) {
  if (geo::looks_like_tsplib(text)) {
    return {to_tour(read_numbers(geo::TsplibDocument(text, file, 1).words("TOUR_SECTION")), cities, file),
            text.find(kOpenRoute) != std::string_view::npos};
  }
  if (const std::optional<std::vector<Listed>> stops = read_route_table(text, file))
    return {to_tour(*stops, cities, file), std::ssize(*stops) == cities};
  std::vector<Listed> numbers = read_bare_numbers(std::string(text), file);
  remove_solver_framing(numbers, cities, file);
  return {to_tour(std::move(numbers), cities, file)};
}

TourFile read_tour(const std::filesystem::path& file, int cities) {
  return parse_tour(read_text(file, kAlwaysUtf8), file, cities);
}

std::string format_tour(const Itinerary& itinerary) {
  const Tour& tour = itinerary.tour();
  const std::string one_line = replace_control_characters(itinerary.spec().instance().name, ' ');
  std::string text =
      fmt::format("NAME : {}.tour\nCOMMENT : {} {}\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n", one_line,
                  itinerary.spec().open() ? kOpenRoute : "Length", itinerary.length_text(), tour.size());
  constexpr std::string_view kEnd = "-1\nEOF\n";
  text.reserve(text.size() + tour.size() * (fmt::format_int(tour.size()).size() + 1) + kEnd.size());
  for (const int city : tour) {
    const fmt::format_int number(city + 1);
    text.append(number.data(), number.size()).push_back('\n');
  }
  text += kEnd;
  return text;
}

}  // namespace Atoll::tsp
