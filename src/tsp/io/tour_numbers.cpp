#include "tsp/io/tour_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {

std::vector<double> parse_city_numbers(std::string_view line) {
  std::vector<double> numbers;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    const std::optional<double> number = parse_real(word);
    if (!number)
      throw InputError(fmt::format("{} is not a city's number; give only the tour's cities", quote(word)));
    numbers.push_back(*number);
  }
  return numbers;
}

NumberedTour tour_from_numbers(std::span<const double> numbers, int cities) {
  const int first = std::ranges::count(numbers, 0) > 0 ? 0 : 1;
  const int last = first + cities - 1;
  const bool closed = std::ssize(numbers) == cities + 1 && numbers.front() == numbers.back();
  const auto refusal = [&](const std::string& fault) {
    return InputError(fmt::format("the tour does not visit each of the {} cities once: {}", cities, fault));
  };
  Tour tour;
  std::vector<bool> seen(cities);
  for (const double number : numbers.first(numbers.size() - std::size_t{closed})) {
    if (number != std::trunc(number) || number < first || number > last)
      throw InputError(
          fmt::format("the tour has the city {}; give numbers from {} to {}", number, first, last));
    const int city = static_cast<int>(number) - first;
    if (seen[city]) throw refusal(fmt::format("city {} is repeated", number));
    seen[city] = true;
    tour.push_back(city);
  }
  if (std::ssize(tour) < cities) throw refusal(fmt::format("it has only {}", tour.size()));
  return {std::move(tour), first, closed};
}

}  // namespace Atoll::tsp
