// A tour as a row of numbers: cities from 1, or from 0 if one of them is, of which the first may be repeated
// at the end. Faults are InputErrors, to which the caller adds the file and the line.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

struct NumberedTour {
  Tour tour;             // from 0 and not closed
  int first_number = 1;  // of the row's cities
  bool closed = false;   // whether the row repeats its first city
};

// Blanks separate the numbers. They may be written as reals, as numpy.savetxt does.
std::vector<double> parse_city_numbers(std::string_view line);

NumberedTour tour_from_numbers(std::span<const double> numbers, int cities);

inline Tour parse_tour_line(std::string_view line, int cities) {
  return tour_from_numbers(parse_city_numbers(line), cities).tour;
}

}  // namespace Atoll::tsp
