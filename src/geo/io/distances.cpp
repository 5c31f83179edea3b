#include "geo/io/distances.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace Atoll::geo {
namespace {

// More free legs than this share are unlikely to be meant.
constexpr double kPlausibleShareOfZeros = 0.2;

class Matrix {
 public:
  Matrix(std::vector<double>& entries, std::size_t size) : entries_(entries), size_(size) {}

  // If exactly one triangle holds nothing but `padding`, fills it from the other and returns true.
  bool mirror_if_padded_with(double padding) {
    const bool upper = is_triangle_all(padding, true);
    if (upper == is_triangle_all(padding, false)) return false;
    for (std::size_t row = 0; row < size_; ++row) {
      for (std::size_t column = 0; column < row; ++column)
        at(row, column) = at(column, row) = upper ? at(row, column) : at(column, row);
    }
    return true;
  }

  // Two stops at one place are no distance apart, but then they are equally far from all the others.
  std::size_t zeros_between_different_places() {
    std::vector<std::size_t> row_hashes(size_);
    for (std::size_t row = 0; row < size_; ++row) {
      row_hashes[row] =
          std::hash<std::string_view>()({reinterpret_cast<const char*>(&at(row, 0)), size_ * sizeof(double)});
    }
    std::size_t zeros = 0;
    for (std::size_t row = 0; row < size_; ++row) {
      for (std::size_t column = 0; column < size_; ++column)
        zeros += at(row, column) == 0 && row_hashes[row] != row_hashes[column] ? 1 : 0;
    }
    return zeros;
  }

 private:
  double& at(std::size_t row, std::size_t column) { return entries_[row * size_ + column]; }

  bool is_triangle_all(double value, bool upper) {
    for (std::size_t row = 0; row < size_; ++row) {
      for (std::size_t column = 0; column < row; ++column) {
        if ((upper ? at(column, row) : at(row, column)) != value) return false;
      }
    }
    return true;
  }

  std::vector<double>& entries_;
  std::size_t size_;
};

}  // namespace

std::string matrix_limit() {
  return fmt::format("a matrix is limited to {} places; give coordinates", kMaxMatrixPlaces);
}

std::string negative_distance(double distance) {
  return fmt::format("the distance {} is negative; write inf where there is no road", distance);
}

std::string points_or_matrix(const ReadOptions& options) {
  return fmt::format("this could be two points or a matrix; set {} to xy, latlon or matrix",
                     options.key("format"));
}

ParseResult result_from(std::vector<double> distances, std::size_t size, std::string as) {
  std::vector<std::string> warnings;
  Matrix matrix(distances, size);
  if (!matrix.mirror_if_padded_with(kNotGiven) && size > 2 && matrix.mirror_if_padded_with(0)) {
    warnings.emplace_back(
        "one triangle of the matrix is all zeros, so the other is read in both directions; if those roads "
        "really cost nothing, give a TSPLIB file of TYPE ATSP");
  }
  std::ranges::replace(distances, kNotGiven, kNoRoad);
  Places places = places_from_matrix(static_cast<int>(size), std::move(distances));

  const std::size_t legs = size * (size - 1);
  const std::size_t zeros = Matrix(places.matrix, size).zeros_between_different_places();
  if (size > 3 && static_cast<double>(zeros) > kPlausibleShareOfZeros * static_cast<double>(legs)) {
    warnings.push_back(
        fmt::format("{} of the {} legs are 0, and so free of cost; if 0 means that there is no road, write "
                    "inf in its place",
                    std::ranges::count(places.matrix, 0) - size, legs));
  }
  return {std::move(places), std::move(as), std::move(warnings)};
}

}  // namespace Atoll::geo
