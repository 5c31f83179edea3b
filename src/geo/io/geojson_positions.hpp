// Positions as GeoJSON is written: with the longitude in x, from -180 to 180, and lines cut at the
// antimeridian.
#pragma once

#include <cmath>

#include "kernels/common/metric.hpp"

namespace Atoll::geo {

inline constexpr double kHalfTurn = 180;  // in degrees

// Of a latitude and a longitude.
inline Point geojson_position(Point degrees) {
  return {std::abs(degrees.y) <= kHalfTurn ? degrees.y : std::remainder(degrees.y, 2 * kHalfTurn), degrees.x};
}

inline bool crosses_antimeridian(Point from, Point to) { return std::abs(to.x - from.x) > kHalfTurn; }

// Where the part of the line before such a crossing ends. The next begins at the opposite longitude.
inline Point antimeridian_cut(Point from, Point to) {
  const double turn = to.x - from.x;
  const double edge = std::copysign(kHalfTurn, -turn);
  const double share = std::abs(turn) == 2 * kHalfTurn ? 0 : (edge - from.x) / (turn + 2 * edge);
  return {edge, std::lerp(from.y, to.y, share)};
}

}  // namespace Atoll::geo
