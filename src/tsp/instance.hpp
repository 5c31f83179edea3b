// A problem as its file states it. Cities are numbered from 0 in the file's order.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

inline constexpr int kMaxCities = 20'000'000;
inline constexpr int kMaxMatrixCities = 30'000;
inline constexpr double kLargestCoordinate = 1e100;
// A matrix entry from here up, infinity too, means that there is no road.
inline constexpr double kNoRoad = 1e15;

using Tour = std::vector<int>;
using Edge = std::pair<int, int>;

struct Instance {
  std::string name;
  int size = 0;
  Norm norm = Norm::kEuclidean;
  Rounding rounding = Rounding::kNearest;
  bool rounded = true;  // whether legs are whole numbers of the user's unit
  double radius = 1;
  std::vector<Point> points;
  std::vector<double> heights;
  std::vector<double> matrix;
  std::vector<Edge> fixed_edges;

  // For the user's eyes only; either may be empty. On a sphere, x is the latitude and y the longitude.
  std::vector<Point> shown;
  std::vector<std::string> names;

  // Puts the cities on a sphere. Their latitudes and longitudes, in degrees, are in `shown`.
  void wrap_round_sphere(double sphere_radius, double pi);

  bool directed() const;
  std::uint64_t fingerprint() const;

  // A view of this instance. Real distances get the finest fixed point at which every tour's length is exact
  // in a double. Throws InputError if whole distances could overflow.
  Metric metric() const;
};

}  // namespace Atoll::tsp
