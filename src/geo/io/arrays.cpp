// A two-dimensional array, from .npy or JSON, as points or as distances.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "geo/io/distances.hpp"
#include "geo/io/formats.hpp"
#include "geo/io/points.hpp"
#include "support/errors.hpp"

namespace Atoll::geo {
namespace {

ParseResult as_matrix(Array array, const std::string& source, const std::filesystem::path& file,
                      const ReadOptions& options) {
  const std::size_t size = array.shape[0];
  if (size > kMaxMatrixPlaces) throw InputError(file, matrix_limit());
  for (std::size_t at = 0; at < array.values.size(); ++at) {
    const double distance = array.values[at];
    if (distance < 0 && at / size != at % size)
      throw InputError(file, fmt::format("row {}: {}", at / size + 1, negative_distance(distance)));
  }
  return result_from(std::move(array.values), size, "a distance matrix in " + source, options);
}

ParseResult as_points(const Array& array, const std::string& source, const std::filesystem::path& file,
                      const ReadOptions& options) {
  PointList list{options, surface_for(options.format, Surface::kPlaneByDefault)};
  const std::size_t axes = array.shape[1];
  for (std::size_t row = 0; row < array.shape[0]; ++row) {
    const auto coordinates = std::span(array.values).subspan(row * axes, axes);
    if (const auto fault = options.longitude_first ? list.add_east_north(coordinates) : list.add(coordinates))
      throw InputError(file, fmt::format("row {}: {}", row + 1, *fault));
  }
  return result_from(std::move(list), source);
}

bool has_empty_diagonal(const Array& array) {
  for (std::size_t at = 0; at < array.values.size(); at += array.shape[1] + 1) {
    if (array.values[at] != 0 && std::isfinite(array.values[at])) return false;
  }
  return true;
}

}  // namespace

ParseResult read_array(Array array, const std::string& source, const std::filesystem::path& file,
                       const ReadOptions& options) {
  if (!options.columns.empty() || options.format == TableFormat::kPairs)
    throw InputError(file, fmt::format("{} has no columns to choose; remove {} or {}", source,
                                       options.key("columns"), options.key("format")));
  const bool is_table = array.shape.size() == 2 && !array.values.empty();
  const bool is_auto = options.format == TableFormat::kAuto;
  const bool wants_matrix = options.format == TableFormat::kMatrix;
  const bool fits_matrix = is_table && array.shape[0] == array.shape[1] && (is_auto || wants_matrix);
  const bool fits_points = is_table && (array.shape[1] == 2 || array.shape[1] == 3) && !wants_matrix;
  if (!fits_matrix && !fits_points) {
    throw InputError(file, fmt::format("{} has the shape ({}); give n points as (n, 2) or (n, 3), or their "
                                       "distances as (n, n){}",
                                       source, fmt::join(array.shape, ", "),
                                       is_auto ? "" : ", as " + options.key("format") + " says"));
  }
  if (fits_matrix && fits_points && array.shape[0] == 2 && has_empty_diagonal(array))
    throw InputError(file, points_or_matrix(options));
  if (fits_matrix && (!fits_points || has_empty_diagonal(array)))
    return as_matrix(std::move(array), source, file, options);
  return as_points(array, source, file, options);
}

}  // namespace Atoll::geo
