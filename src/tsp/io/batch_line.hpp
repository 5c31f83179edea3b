// The one-line format of batches: `x1 y1 ... xn yn` or a matrix row after row, perhaps followed by `output`
// and a closed tour.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

struct BatchLine {
  std::vector<Point> points;
  std::vector<double> matrix;  // in place of the points
  int cities = 0;
  Tour tour;            // from 0 and not closed; empty if the line has none
  bool closed = false;  // whether the line repeats the first city
};

// These throw InputError, to which the caller adds the file and the line.
// Unless the format says, a square number of numbers is a matrix if its diagonal has no distances, and no
// tour shows them to be points.
BatchLine parse_batch_line(std::string_view line, TableFormat format = TableFormat::kAuto);

// Whether a line can hold the instance. It has no third coordinates, and four numbers are two points.
bool fits_batch_line(const Instance& instance);

// These end with a line break.
std::string format_batch_line(const std::vector<Point>& points, const Tour& tour, bool closed);
std::string format_batch_line(const std::vector<double>& matrix, const Tour& tour, bool closed);
std::string format_tour_line(const Tour& tour);

// Whether a file that opens with these lines is in this format, and is not one instance's points or matrix.
bool looks_like_batch_lines(std::string_view opening);

// Whether it would be, if its commas were blanks.
bool may_be_batch_lines_with_commas(std::string_view opening);

// Whether its first line is a matrix, and not the first row of one.
bool begins_with_matrix_line(std::string_view opening);

}  // namespace Atoll::tsp
