#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "geo/checks.hpp"
#include "support/errors.hpp"

namespace Atoll::geo {
namespace {

template <class T>
void check_count(const char* what, const std::vector<T>& items, std::size_t expected, bool may_be_empty) {
  if (items.size() == expected || (may_be_empty && items.empty())) return;
  throw InputError(
      fmt::format("the instance has {} {}, and its size calls for {}", items.size(), what, expected));
}

void check_coordinate(double value, int place, const Noun& noun) {
  if (std::abs(value) <= kLargestCoordinate) return;
  throw InputError(fmt::format("{} {} has the coordinate {}; give finite numbers up to {:g}", noun.one, place,
                               value, kLargestCoordinate));
}

void check_coordinates(const Places& places, const Noun& noun) {
  check_count("points", places.points, places.size, false);
  check_count("heights", places.heights, places.size, places.norm != Norm::kSphere);
  check_count("matrix entries", places.matrix, 0, true);
  for (int place = 0; place < places.size; ++place) {
    check_coordinate(places.points[place].x, place, noun);
    check_coordinate(places.points[place].y, place, noun);
    if (!places.heights.empty()) check_coordinate(places.heights[place], place, noun);
  }
  if (!(places.radius > 0 && places.radius <= kLargestCoordinate)) {
    throw InputError(fmt::format("the radius is {}; give a positive, finite number", places.radius));
  }
}

void check_distances(const Places& places, const Noun& noun) {
  const std::size_t size = places.size;
  check_count("matrix entries", places.matrix, size * size, false);
  const auto bad = std::ranges::find_if(places.matrix, [](double distance) { return distance < 0; });
  if (bad == places.matrix.end()) return;
  const std::size_t index = bad - places.matrix.begin();
  throw InputError(fmt::format(
      "the distance from {0} {1} to {0} {2} is {3}; give a number from 0, or infinity where there is no road",
      noun.one, index / size, index % size, *bad));
}

}  // namespace

void check_form(const Places& places, const Noun& noun) {
  const bool is_matrix = places.norm == Norm::kMatrix;
  const int most = is_matrix ? kMaxMatrixPlaces : kMaxPlaces;
  if (places.size < 1 || places.size > most)
    throw InputError(fmt::format("there are {} {}; the limits are 1 and {}", places.size, noun.many, most));
  is_matrix ? check_distances(places, noun) : check_coordinates(places, noun);
}

}  // namespace Atoll::geo
