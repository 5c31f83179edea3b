#include "tsp/io/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/input_file.hpp"
#include "support/errors.hpp"
#include "tsp/io/headings.hpp"
#include "tsp/io/matrix_table.hpp"
#include "tsp/io/point_table.hpp"
#include "tsp/io/tsplib.hpp"
#include "tsp/io/tsplib_document.hpp"

namespace Atoll::tsp {
namespace {

// Whether rounding changes the legs from cities to their nearest neighbours by a quarter, on a sample.
bool rounding_swamps(const Instance& instance) {
  constexpr int kSamples = 16;
  if (!instance.rounded || instance.norm == Norm::kMatrix) return false;
  const Metric metric = instance.metric();
  double length = 0;
  double error = 0;
  for (int city = 0; city < instance.size; city += divide_up(instance.size, kSamples)) {
    int nearest = city;
    double least = 0;
    for (int other = 0; other < instance.size; ++other) {
      const double distance = metric.between(city, other);
      if (distance == 0 || (nearest != city && distance >= least)) continue;
      nearest = other;
      least = distance;
    }
    length += least;
    error += std::abs(static_cast<double>(metric(city, nearest)) - least);
  }
  return error > length / 4;
}

ParseResult read_tsplib(std::string_view text, const std::filesystem::path& file,
                        const ReadOptions& options) {
  if (options.format != TableFormat::kAuto || !options.columns.empty()) {
    throw InputError(file, "a TSPLIB file says what it holds; remove tsp.format and tsp.columns");
  }
  ParseResult reading{parse_tsplib(text, file), "TSPLIB"};
  if (options.exact) reading.instance.rounded = false;
  if (rounding_swamps(reading.instance)) {
    reading.warnings.emplace_back(
        "TSPLIB rounds every leg to a whole number, which swamps these short ones; tsp.distance=exact keeps "
        "them");
  }
  return reading;
}

ParseResult read_table(std::string_view text, const std::filesystem::path& file, const ReadOptions& options) {
  const Table table(text, file, options.decimal_mark);
  if (options.format == TableFormat::kMatrix ||
      (options.format == TableFormat::kAuto && options.columns.empty() && !names_coordinates(table))) {
    if (std::optional<ParseResult> matrix = read_matrix_table(table, options.format == TableFormat::kMatrix))
      return std::move(*matrix);
  }
  return read_point_table(table, options);
}

}  // namespace

ParseResult parse_instance(std::string_view text, const std::filesystem::path& file,
                           const ReadOptions& options) {
  ParseResult reading =
      looks_like_tsplib(text) ? read_tsplib(text, file, options) : read_table(text, file, options);
  if (reading.instance.name.empty())
    reading.instance.name = (file.extension() == ".gz" ? file.stem() : file).stem();
  return reading;
}

ParseResult read_instance(const std::filesystem::path& file, const ReadOptions& options) {
  return parse_instance(read_text(file), file, options);
}

}  // namespace Atoll::tsp
