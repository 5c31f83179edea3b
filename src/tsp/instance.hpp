// The cities of a tour and the distances between them. Cities are numbered from 0. This header is installed,
// and so C++17.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "geo/places.hpp"
#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

using geo::kNoRoad;

using Tour = std::vector<int>;
using Edge = std::pair<int, int>;

struct Instance : geo::Places {
  std::vector<Edge> fixed_edges = {};  // that every tour must have

  Metric metric() const;
  std::uint64_t fingerprint() const;
};

// geo/places.hpp describes these.
inline Instance instance_from_points(std::vector<Point> points) {
  return {geo::places_from_points(std::move(points))};
}
inline Instance instance_from_latlon(std::vector<Point> degrees, int threads = 1) {
  return {geo::places_from_latlon(std::move(degrees), threads)};
}
inline Instance instance_from_matrix(int cities, std::vector<double> distances) {
  return {geo::places_from_matrix(cities, std::move(distances))};
}

}  // namespace Atoll::tsp
