#include "tsp/io/distances.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace Atoll::tsp {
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
  return fmt::format("a matrix is limited to {} cities; give coordinates", kMaxMatrixCities);
}

std::string negative_distance(double distance) {
  return fmt::format("the distance {} is negative; write inf where there is no road", distance);
}

ParseResult result_from(std::vector<double> distances, std::size_t cities, std::string as) {
  std::vector<std::string> warnings;
  Matrix matrix(distances, cities);
  if (!matrix.mirror_if_padded_with(kNotGiven) && cities > 2 && matrix.mirror_if_padded_with(0)) {
    warnings.emplace_back(
        "one triangle of the matrix is all zeros, so the other is read in both directions; if those roads "
        "really cost nothing, give a TSPLIB file of TYPE ATSP");
  }
  std::ranges::replace(distances, kNotGiven, kNoRoad);
  Instance instance = instance_from_matrix(static_cast<int>(cities), std::move(distances));

  const std::size_t legs = cities * (cities - 1);
  const std::size_t zeros = Matrix(instance.matrix, cities).zeros_between_different_places();
  if (cities > 3 && static_cast<double>(zeros) > kPlausibleShareOfZeros * static_cast<double>(legs)) {
    warnings.push_back(
        fmt::format("{} of the {} legs are 0, and so free of cost; if 0 means that there is no road, write "
                    "inf in its place",
                    std::ranges::count(instance.matrix, 0) - cities, legs));
  }
  return {std::move(instance), std::move(as), std::move(warnings)};
}

}  // namespace Atoll::tsp
