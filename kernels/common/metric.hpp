// Distances between places, computed by the same code on the host and on a device. It uses only + - * / and
// square roots, which both round alike, so the two agree to the last bit.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "kernels/common/portable.hpp"

namespace Atoll::geo {

struct alignas(16) Point {
  double x = 0;
  double y = 0;
};

enum class Norm {
  kEuclidean,
  kPseudoEuclidean,  // TSPLIB's ATT
  kManhattan,
  kMaximum,
  kSphere,  // great-circle distance; the points are unit vectors
  kMatrix,
};

// How a distance becomes an integer. TSPLIB's CEIL and ATT round up, and its GEO rounds down and adds one.
enum class Rounding { kNearest, kUp, kDownPlusOne };

// Every round trip through all places costs less than this.
inline constexpr Cost kMaxTotalCost = Cost{1} << 57;

// The angle in [0, pi / 2] that has this sine and cosine. The arcsines of the host's and the device's maths
// libraries differ in the last bit, so this halves the angle until a Taylor series is accurate enough.
ATOLL_HD double angle_of(double sine, double cosine) {
  constexpr double kMaxSeriesSine = 0.0625;  // where seven terms reach double precision
  double multiple = 1;
  for (; sine > kMaxSeriesSine; multiple *= 2) {
    cosine = std::sqrt((1 + cosine) / 2);
    sine /= 2 * cosine;
  }
  const double s = sine * sine;
  const double tail = 35.0 / 1152 + s * (63.0 / 2816 + s * (231.0 / 13312));
  return multiple * sine * (1 + s * (1.0 / 6 + s * (3.0 / 40 + s * (5.0 / 112 + s * tail))));
}

// A view, whose arrays are the host's or a device's.
struct Metric {
  Norm norm = Norm::kEuclidean;
  Rounding rounding = Rounding::kNearest;
  int size = 0;                     // the number of points, or of the matrix's rows
  const Point* points = nullptr;    // null for a matrix
  const double* heights = nullptr;  // third coordinates, if there are any
  const double* matrix = nullptr;   // [from][to]
  double radius = 1;                // of the sphere
  double scale = 1;                 // units of cost in one of the user's units
  double max_cost = kMaxTotalCost;  // costs are capped at this, so it is what a missing road costs

  // The distance between two points, in the user's units and unrounded.
  ATOLL_HD double between(int from, int to) const {
    if (norm == Norm::kMatrix) return matrix[static_cast<std::size_t>(from) * size + to];
    const Point p = points[from];
    const Point q = points[to];
    const double dx = std::fabs(p.x - q.x);
    const double dy = std::fabs(p.y - q.y);
    const double dz = heights != nullptr ? std::fabs(heights[from] - heights[to]) : 0;
    if (norm == Norm::kManhattan) return dx + dy + dz;
    if (norm == Norm::kMaximum) return std::max(std::max(dx, dy), dz);
    const double square = dx * dx + dy * dy + dz * dz;
    if (norm == Norm::kEuclidean) return std::sqrt(square);
    if (norm == Norm::kPseudoEuclidean) return std::sqrt(square / 10);
    // Half the angle between unit vectors has the sine |p - q| / 2 and the cosine |p + q| / 2.
    const double sx = p.x + q.x;
    const double sy = p.y + q.y;
    const double sz = heights[from] + heights[to];
    return 2 * radius * angle_of(std::sqrt(square) / 2, std::sqrt(sx * sx + sy * sy + sz * sz) / 2);
  }

  // Their distance, scaled and rounded.
  ATOLL_HD Cost cost(int from, int to) const { return round(std::min(between(from, to) * scale, max_cost)); }

  ATOLL_HD Cost euclidean_2d_cost(Point p, Point q) const {
    return round(std::sqrt((p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y)) * scale);
  }

 private:
  ATOLL_HD Cost round(double length) const {
    if (rounding == Rounding::kNearest) return static_cast<Cost>(length + 0.5);  // NOLINT: TSPLIB's own rule
    const auto truncated = static_cast<Cost>(length);
    return truncated + (rounding == Rounding::kDownPlusOne || static_cast<double>(truncated) < length);
  }
};

}  // namespace Atoll::geo
