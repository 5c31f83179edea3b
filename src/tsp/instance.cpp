#include "tsp/instance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "cluster/blocks.hpp"
#include "support/errors.hpp"
#include "support/hash.hpp"
#include "support/huge_pages.hpp"

namespace Atoll::tsp {
namespace {

constexpr double kEarthRadius = 6371.0088;  // the mean, in kilometres
// Integers up to here are exact in a double, with a bit to spare.
constexpr double kLongestRealTour = 0x1p52;
// A matrix of larger integers is treated as real, or a tour over missing roads could overflow.
constexpr double kMaxIntegerDistance = 1e8;
// A distance this many times the next longest stands for a missing road.
constexpr double kOutlierRatio = 1e6;
static_assert(kOutlierRatio > kMaxMatrixCities);

// The sum of the sides of the bounding box.
double total_extent(const std::vector<Point>& points, const std::vector<double>& heights) {
  if (points.empty()) return 0;
  Point least = points.front();
  Point most = least;
  for (const Point& point : points) {
    least = {std::min(least.x, point.x), std::min(least.y, point.y)};
    most = {std::max(most.x, point.x), std::max(most.y, point.y)};
  }
  const double height = heights.empty() ? 0 : std::ranges::max(heights) - std::ranges::min(heights);
  return (most.x - least.x) + (most.y - least.y) + height;
}

// An upper bound on any leg. A missing road counts as more than any tour that avoids it.
double longest_leg(const Instance& instance) {
  if (instance.norm == Norm::kSphere) return std::numbers::pi * instance.radius + 1;
  if (instance.norm != Norm::kMatrix) return total_extent(instance.points, instance.heights);
  double longest = 0;
  double next = 0;
  bool roads_missing = false;
  for (const double entry : instance.matrix) {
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
  if (!instance.rounded && next > 0 && longest > kOutlierRatio * next) {
    longest = next;
    roads_missing = true;
  }
  return roads_missing ? (longest > 0 ? longest : 1) * (instance.size + 1) : longest;
}

template <class T>
const T* data_or_null(const std::vector<T>& items) {
  return items.empty() ? nullptr : items.data();
}

}  // namespace

void Instance::wrap_round_sphere(double sphere_radius, double pi, int threads) {
  norm = Norm::kSphere;
  radius = sphere_radius;
  points.resize(shown.size());
  heights.resize(shown.size());
  for_each_block(threads, std::ssize(shown), [&](Range cities) {
    for (int city = cities.begin; city < cities.end; ++city) {
      const double up = pi * shown[city].x / 180;
      const double round = pi * shown[city].y / 180;
      points[city] = {std::cos(up) * std::cos(round), std::cos(up) * std::sin(round)};
      heights[city] = std::sin(up);
    }
  });
}

bool Instance::directed() const {
  for (std::size_t row = 0; row < std::size_t(size) && !matrix.empty(); ++row) {
    for (std::size_t column = 0; column < row; ++column) {
      if (matrix[row * size + column] != matrix[column * size + row]) return true;
    }
  }
  return false;
}

std::uint64_t Instance::fingerprint() const {
  Hash hash;
  hash.add(size).add(static_cast<int>(norm)).add(static_cast<int>(rounding)).add(rounded);
  // Unit vectors come from the maths library, which may differ from host to host.
  hash.add(bytes_of(norm == Norm::kSphere ? shown : points)).add(bytes_of(matrix));
  if (norm != Norm::kSphere) hash.add(bytes_of(heights));
  for (const auto& [one, other] : fixed_edges) hash.add(one).add(other);
  return hash.value();
}

Metric Instance::metric() const {
  Metric metric{norm,
                rounded ? rounding : Rounding::kNearest,
                size,
                data_or_null(points),
                data_or_null(heights),
                data_or_null(matrix),
                radius};
  const double longest = longest_leg(*this);
  if (rounded && (longest + 1) * size >= static_cast<double>(kLongestTour)) {
    throw InputError(
        fmt::format("legs of up to {:g} are too long for whole numbers; set tsp.distance=exact", longest));
  }
  if (!rounded && longest > 0) {
    metric.scale = std::ldexp(1.0, std::ilogb(std::min(kLongestRealTour / longest / size, 1e300)));
  }
  if (norm == Norm::kMatrix) metric.max_cost = longest * metric.scale;
  return metric;
}

Instance instance_from_points(std::vector<Point> points) {
  Instance instance;
  instance.size = static_cast<int>(std::min<std::size_t>(points.size(), std::numeric_limits<int>::max()));
  instance.rounded = false;
  reserve_huge_pages(instance.shown, points.size());
  instance.shown = points;
  instance.points = std::move(points);
  return instance;
}

Instance instance_from_latlon(std::vector<Point> places, int threads) {
  for (std::size_t city = 0; city < places.size(); ++city) {
    const auto [latitude, longitude] = places[city];
    if (std::abs(latitude) <= kMaxLatitude && std::abs(longitude) <= kMaxLongitude) continue;
    throw InputError(
        fmt::format("city {} lies at latitude {} and longitude {}; give degrees within {} and {} of 0", city,
                    latitude, longitude, kMaxLatitude, kMaxLongitude));
  }
  Instance instance = instance_from_points(std::move(places));
  instance.wrap_round_sphere(kEarthRadius, std::numbers::pi, threads);
  return instance;
}

Instance instance_from_matrix(int cities, std::vector<double> distances) {
  Instance instance;
  instance.size = cities;
  instance.norm = Norm::kMatrix;
  instance.matrix = std::move(distances);
  const std::size_t diagonal_step = std::max(cities, 0) + std::size_t{1};
  for (std::size_t at = 0; at < instance.matrix.size(); at += diagonal_step) instance.matrix[at] = 0;
  for (double& distance : instance.matrix) {
    distance = std::min(distance, kNoRoad);
    instance.rounded &=
        distance == kNoRoad || (distance == std::trunc(distance) && distance <= kMaxIntegerDistance);
  }
  return instance;
}

}  // namespace Atoll::tsp
