#include "geo/places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "cluster/blocks.hpp"
#include "geo/neighbours.hpp"
#include "support/errors.hpp"
#include "support/huge_pages.hpp"

namespace Atoll::geo {
namespace {

constexpr double kEarthRadius = 6371.0088;  // the mean, in kilometres
// Integers up to here are exact in a double, with a bit to spare.
constexpr double kMaxRealTotal = 0x1p52;
// A matrix of larger integers is treated as real, or a round trip over missing roads could overflow.
constexpr double kMaxIntegerDistance = 1e8;
// A distance this many times the next longest stands for a missing road.
constexpr double kOutlierRatio = 1e6;
static_assert(kOutlierRatio > kMaxMatrixPlaces);

// The sum of the sides of the bounding box.
double total_extent(const Metric& metric) {
  if (metric.size == 0) return 0;
  Box box{position_of(metric, 0), position_of(metric, 0)};
  for (int place = 1; place < metric.size; ++place) box.extend_to(position_of(metric, place));
  return (box.high[0] - box.low[0]) + (box.high[1] - box.low[1]) + (box.high[2] - box.low[2]);
}

// An upper bound on any leg. A missing road counts as more than any round trip that avoids it.
double longest_leg(const Places& places, const Metric& metric) {
  if (places.norm == Norm::kSphere) return std::numbers::pi * places.radius + 1;
  if (places.norm != Norm::kMatrix) return total_extent(metric);
  double longest = 0;
  double next = 0;
  bool roads_missing = false;
  for (const double entry : places.matrix) {
    if (entry >= kNoRoad) {
      roads_missing = true;
    } else if (entry > longest) {
      next = std::exchange(longest, entry);
    } else if (entry < longest) {
      next = std::max(next, entry);
    }
  }
  // People also write a huge number for a missing road. Taken as it is, it would leave no precision for the
  // rest.
  if (!places.rounded && next > 0 && longest > kOutlierRatio * next) {
    longest = next;
    roads_missing = true;
  }
  return roads_missing ? (longest > 0 ? longest : 1) * (places.size + 1) : longest;
}

template <class T>
const T* data_or_null(const std::vector<T>& items) {
  return items.empty() ? nullptr : items.data();
}

}  // namespace

void Places::wrap_round_sphere(double sphere_radius, double pi, int threads) {
  norm = Norm::kSphere;
  radius = sphere_radius;
  points.resize(shown.size());
  heights.resize(shown.size());
  for_each_block(threads, std::ssize(shown), [&](Range block) {
    for (int place = block.begin; place < block.end; ++place) {
      const double up = pi * shown[place].x / 180;
      const double round = pi * shown[place].y / 180;
      points[place] = {std::cos(up) * std::cos(round), std::cos(up) * std::sin(round)};
      heights[place] = std::sin(up);
    }
  });
}

bool Places::directed() const {
  for (std::size_t row = 0; row < std::size_t(size) && !matrix.empty(); ++row) {
    for (std::size_t column = 0; column < row; ++column) {
      if (matrix[row * size + column] != matrix[column * size + row]) return true;
    }
  }
  return false;
}

Metric Places::metric() const {
  Metric metric{norm,
                rounded ? rounding : Rounding::kNearest,
                size,
                data_or_null(points),
                data_or_null(heights),
                data_or_null(matrix),
                radius};
  const double longest = longest_leg(*this, metric);
  if (rounded && (longest + 1) * size >= static_cast<double>(kMaxTotalCost)) {
    throw InputError(fmt::format("legs of up to {:g} are too long for whole numbers", longest));
  }
  if (!rounded && longest > 0) {
    metric.scale = std::ldexp(1.0, std::ilogb(std::min(kMaxRealTotal / longest / size, 1e300)));
  }
  if (norm == Norm::kMatrix) metric.max_cost = longest * metric.scale;
  return metric;
}

Places places_from_points(std::vector<Point> points) {
  Places places;
  places.size = static_cast<int>(std::min<std::size_t>(points.size(), std::numeric_limits<int>::max()));
  places.rounded = false;
  reserve_huge_pages(places.shown, points.size());
  places.shown = points;
  places.points = std::move(points);
  return places;
}

Places places_from_latlon(std::vector<Point> degrees, int threads) {
  for (std::size_t place = 0; place < degrees.size(); ++place) {
    const auto [latitude, longitude] = degrees[place];
    if (std::abs(latitude) <= kMaxLatitude && std::abs(longitude) <= kMaxLongitude) continue;
    throw InputError(
        fmt::format("place {} lies at latitude {} and longitude {}; give degrees within {} and {} of 0",
                    place, latitude, longitude, kMaxLatitude, kMaxLongitude));
  }
  Places places = places_from_points(std::move(degrees));
  places.wrap_round_sphere(kEarthRadius, std::numbers::pi, threads);
  return places;
}

Places places_from_matrix(int count, std::vector<double> distances) {
  Places places;
  places.size = count;
  places.norm = Norm::kMatrix;
  places.matrix = std::move(distances);
  const std::size_t diagonal_step = std::max(count, 0) + std::size_t{1};
  for (std::size_t at = 0; at < places.matrix.size(); at += diagonal_step)
    places.diagonal.push_back(std::exchange(places.matrix[at], 0));
  if (std::ranges::count(places.diagonal, 0) == std::ssize(places.diagonal)) places.diagonal = {};
  for (double& distance : places.matrix) {
    distance = std::min(distance, kNoRoad);
    places.rounded &=
        !(distance < kNoRoad) || (distance == std::trunc(distance) && distance <= kMaxIntegerDistance);
  }
  return places;
}

}  // namespace Atoll::geo
