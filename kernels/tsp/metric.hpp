// Distances, from one routine on host and device. It uses only + - * / and square roots, which both round
// alike, so the two agree to the last bit.
#pragma once

#include <cmath>
#include <cstddef>

#include "kernels/common/portable.hpp"

namespace Atoll::tsp {

struct alignas(16) Point {
  double x = 0;
  double y = 0;
};

enum class Norm {
  kEuclidean,
  kPseudoEuclidean,  // TSPLIB's ATT
  kManhattan,
  kMaximum,
  kSphere,  // the points are unit vectors
  kMatrix,
};

enum class Rounding { kNearest, kUp, kDownPlusOne };

// No tour is as long as this, and a few such legs add up without overflow.
inline constexpr Cost kForbidden = Cost{1} << 59;
inline constexpr Cost kLongestTour = Cost{1} << 57;

inline constexpr int kNoCity = -1;

// The angle whose sine and cosine are given, up to a right angle. Libraries' arcsines differ in the last bit.
ATOLL_HD double arc_of(double sine, double cosine) {
  double multiple = 1;
  for (; sine > 0.0625; multiple *= 2) {
    cosine = std::sqrt((1 + cosine) / 2);
    sine /= 2 * cosine;
  }
  const double s = sine * sine;
  const double tail = 35.0 / 1152 + s * (63.0 / 2816 + s * (231.0 / 13312));
  return multiple * sine * (1 + s * (1.0 / 6 + s * (3.0 / 40 + s * (5.0 / 112 + s * tail))));
}

// A view: the arrays are the host's or a device's.
struct Metric {
  Norm norm = Norm::kEuclidean;
  Rounding rounding = Rounding::kNearest;
  int places = 0;
  const Point* points = nullptr;
  const double* heights = nullptr;  // third coordinates, if there are any
  const double* matrix = nullptr;   // places x places, from row to column
  double radius = 1;
  double scale = 1;               // units of cost in one of the user's
  double ceiling = kLongestTour;  // what a missing road costs
  // An extra place at no distance from any other: a tour through it is an open route.
  int hub = kNoCity;
  // Whether place p is two cities, 2p to arrive at and 2p + 1 to leave from. One-way distances then become
  // symmetric.
  bool split = false;

  // In the user's units, unrounded.
  ATOLL_HD double between(int from, int to) const {
    if (norm == Norm::kMatrix) return matrix[static_cast<std::size_t>(from) * places + to];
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
    const double sx = p.x + q.x;
    const double sy = p.y + q.y;
    const double sz = heights[from] + heights[to];
    return 2 * radius * arc_of(std::sqrt(square) / 2, std::sqrt(sx * sx + sy * sy + sz * sz) / 2);
  }

  // The common case, which has paths of its own.
  ATOLL_HD bool is_plane() const { return norm == Norm::kEuclidean && heights == nullptr && hub == kNoCity; }

  ATOLL_HD Cost in_plane(Point p, Point q) const {
    return round(std::sqrt((p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y)) * scale);
  }

  ATOLL_HD Cost operator()(int from, int to) const {
    return is_plane() ? in_plane(points[from], points[to]) : in_general(from, to);
  }

 private:
  ATOLL_HD Cost round(double length) const {
    if (rounding == Rounding::kNearest) return static_cast<Cost>(length + 0.5);  // NOLINT: TSPLIB's own rule
    const auto whole = static_cast<Cost>(length);
    return whole + (rounding == Rounding::kDownPlusOne || static_cast<double>(whole) < length);
  }

  ATOLL_HD_OUTLINE Cost in_general(int from, int to) const {
    if (split) {
      if (from % 2 == to % 2) return kForbidden;
      if (from % 2 == 0) exchange(from, to);
      from /= 2;
      to /= 2;
    }
    if (from == to || from == hub || to == hub) return 0;
    return round(std::min(between(from, to) * scale, ceiling));
  }
};

}  // namespace Atoll::tsp
