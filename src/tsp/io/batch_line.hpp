// The one-line format of batches: `x1 y1 ... xn yn`, perhaps followed by `output` and a closed tour from 1.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

struct BatchLine {
  std::vector<Point> points;
  Tour tour;            // from 0 and not closed; empty if the line has none
  bool closed = false;  // whether the line repeats the first city
};

// These throw InputError, to which the caller adds the file and the line.
BatchLine parse_batch_line(std::string_view line);
// Cities from 1, of which the first may be repeated at the end.
Tour parse_tour_line(std::string_view line, int cities);

// These end with a line break.
std::string format_batch_line(const std::vector<Point>& points, const Tour& tour, bool closed);
std::string format_tour_line(const Tour& tour);

// Whether a file that opens with these lines is in this format, and is not one instance's points or matrix.
bool looks_like_batch_lines(std::string_view opening);

}  // namespace Atoll::tsp
