// Places and the distances between them, from coordinates or from a matrix. They are numbered from 0. This
// header is installed, and so C++17.
#pragma once

#include <string>
#include <vector>

#include "kernels/common/metric.hpp"

namespace Atoll::geo {

inline constexpr int kMaxPlaces = 20'000'000;
inline constexpr int kMaxMatrixPlaces = 30'000;
inline constexpr double kLargestCoordinate = 1e100;
inline constexpr double kMaxLatitude = 90;
inline constexpr double kMaxLongitude = 360;  // some sources count from 0 to 360
// A matrix entry from here up, infinity too, means that there is no road.
inline constexpr double kNoRoad = 1e15;

// How much the source says of what its numbers are. What it says is not doubted.
enum class Declared {
  kNothing,
  kPlane,  // the points are no degrees
  kAll,    // as TSPLIB does
};

struct Places {
  std::string name;
  int size = 0;
  Norm norm = Norm::kEuclidean;
  Rounding rounding = Rounding::kNearest;
  bool rounded = true;  // whether legs are rounded to integers in the user's unit
  double radius = 1;
  std::vector<Point> points;
  std::vector<double> heights;  // third coordinates, if there are any
  std::vector<double> matrix;   // for Norm::kMatrix, in place of points

  // For the checks of the data. The diagonal is the source's own, and empty if that has zeros.
  Declared declared = Declared::kNothing;
  std::vector<double> diagonal;

  // For drawing and labelling; either may be empty. On a sphere, x is the latitude and y the longitude.
  std::vector<Point> shown;
  std::vector<std::string> names;

  // Puts the places on a sphere. Their latitudes and longitudes, in degrees, are in `shown`.
  void wrap_round_sphere(double sphere_radius, double pi, int threads = 1);

  // Whether any distance differs from the way back.
  bool directed() const;

  // A view of these places. Real distances get the finest fixed point at which every round trip's length is
  // exact in a double. Throws InputError if integer distances could overflow.
  Metric metric() const;
};

// Points in the plane, with exact Euclidean distances.
Places places_from_points(std::vector<Point> points);

// Places on Earth, with great-circle distances in kilometres: x is the latitude and y the longitude, in
// degrees. Throws InputError for one that is out of range.
Places places_from_latlon(std::vector<Point> degrees, int threads = 1);

// Distances from row to column, row after row. They may be one-way, and the diagonal is ignored. Infinity
// means that there is no road, and so does NaN. But a triangle that is all NaN or all 0 stands for its mirror
// image.
Places places_from_matrix(int count, std::vector<double> distances);

}  // namespace Atoll::geo
