#include "geo/completion.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace Atoll::geo {
namespace {

enum class Triangle { kUpper, kLower };

bool is_not_given(double entry) { return std::isnan(entry); }
bool is_zero(double entry) { return entry == 0; }

// The place of a leg in the triangle. `low` is below `high`.
std::size_t index_in(Triangle triangle, std::size_t low, std::size_t high, std::size_t size) {
  return triangle == Triangle::kUpper ? low * size + high : high * size + low;
}

bool is_all(const Places& places, Triangle triangle, bool (*is_padding)(double)) {
  for (int high = 0; high < places.size; ++high) {
    for (int low = 0; low < high; ++low) {
      if (!is_padding(places.matrix[index_in(triangle, low, high, places.size)])) return false;
    }
  }
  return true;
}

// The triangle that holds the distances, if only one does.
std::optional<Triangle> only_triangle(const Places& places, Zeros zeros) {
  // One leg of 0 between two places shows nothing.
  const bool may_have_zeros = zeros == Zeros::kMayPad && places.size > 2;
  for (const auto is_padding : {is_not_given, is_zero}) {
    if (places.matrix.empty() || (is_padding == is_zero && !may_have_zeros)) break;
    const bool lacks_upper = is_all(places, Triangle::kUpper, is_padding);
    if (lacks_upper != is_all(places, Triangle::kLower, is_padding))
      return lacks_upper ? Triangle::kLower : Triangle::kUpper;
  }
  return std::nullopt;
}

}  // namespace

Zeros zeros_of(const Places& places, const DataChecks& checks) {
  return places.declared != Declared::kAll && checks.applies("zeros") ? Zeros::kMayPad : Zeros::kAreCosts;
}

bool needs_completion(const Places& places, Zeros zeros) {
  return only_triangle(places, zeros) || std::ranges::any_of(places.matrix, is_not_given);
}

void complete(Places& places, Zeros zeros) {
  if (const std::optional<Triangle> given = only_triangle(places, zeros)) {
    const Triangle other = given == Triangle::kUpper ? Triangle::kLower : Triangle::kUpper;
    for (int high = 0; high < places.size; ++high) {
      for (int low = 0; low < high; ++low)
        places.matrix[index_in(other, low, high, places.size)] =
            places.matrix[index_in(*given, low, high, places.size)];
    }
  }
  std::ranges::replace_if(places.matrix, is_not_given, kNoRoad);
}

}  // namespace Atoll::geo
