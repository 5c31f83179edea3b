// Seeded instances of every kind, the awkward ones included.
#pragma once

#include <array>
#include <numbers>

#include "kernels/common/random.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

enum class Kind {
  kInteger,
  kCeiling,
  kReal,
  kPseudoEuclidean,
  kManhattan,
  kMaximum,
  k3d,
  kGlobe,
  kClusters,
  kCoincident,
  kMatrix,
  kOneWay
};

inline constexpr std::array kKinds{Kind::kInteger,   Kind::kCeiling,    Kind::kReal,   Kind::kPseudoEuclidean,
                                   Kind::kManhattan, Kind::kMaximum,    Kind::k3d,     Kind::kGlobe,
                                   Kind::kClusters,  Kind::kCoincident, Kind::kMatrix, Kind::kOneWay};

inline Point example_point(Kind kind, int city, Random& random) {
  const Point unit{random.precise_unit(), random.precise_unit()};
  const Point integer{std::floor(1e4 * unit.x), std::floor(1e4 * unit.y)};
  switch (kind) {
    case Kind::kReal:
      return unit;
    case Kind::kGlobe:
      return {180 * unit.x - 90, 360 * unit.y - 180};
    case Kind::kClusters:
      return {integer.x + 1e7 * (city % 2), integer.y + 1e7 * (city % 3)};
    case Kind::kCoincident:  // many cities at each of nine points
      return {100 * std::floor(3 * unit.x), 100 * std::floor(3 * unit.y)};
    default:
      return integer;
  }
}

inline Instance example(Kind kind, int cities, std::uint64_t seed) {
  Random random({seed}, 0, Purpose::kData);
  Instance instance;
  instance.size = cities;
  if (kind == Kind::kMatrix || kind == Kind::kOneWay) {
    instance.norm = Norm::kMatrix;
    instance.matrix.resize(std::size_t(cities) * cities);
    for (int from = 0; from < cities; ++from) {
      for (int to = 0; to < from; ++to) {
        const double forward = random.below(1000);
        instance.matrix[from * cities + to] = forward;
        instance.matrix[to * cities + from] = kind == Kind::kMatrix ? forward : random.below(1000);
      }
    }
    return instance;
  }
  for (int city = 0; city < cities; ++city) {
    instance.shown.push_back(example_point(kind, city, random));
    if (kind == Kind::k3d) instance.heights.push_back(random.below(10'000));
  }
  instance.points = instance.shown;
  instance.rounded = kind != Kind::kReal && kind != Kind::kGlobe;
  if (kind == Kind::kCeiling || kind == Kind::kPseudoEuclidean) instance.rounding = Rounding::kUp;
  if (kind == Kind::kPseudoEuclidean) instance.norm = Norm::kPseudoEuclidean;
  if (kind == Kind::kManhattan) instance.norm = Norm::kManhattan;
  if (kind == Kind::kMaximum) instance.norm = Norm::kMaximum;
  if (kind == Kind::kGlobe) instance.wrap_round_sphere(6371, std::numbers::pi);
  return instance;
}

// Cycles through four kinds of route: closed, open, open with both ends given, and closed with a chain of
// fixed edges.
inline TourSpec spec_for(Instance& instance, int variant) {
  if (variant % 4 == 3) instance.fixed_edges = {{0, 5}, {5, 2}, {7, 3}};
  return variant % 4 == 2 ? TourSpec(instance, true, 1, 4) : TourSpec(instance, variant % 4 == 1);
}

inline Tour random_tour(int cities, std::uint64_t seed) {
  Tour tour(cities);
  Random({seed}, 1, Purpose::kData).permutation(tour.data(), cities);
  return tour;
}

inline Cost cost_of(const Metric& metric, const std::vector<int>& cycle) {
  Cost cost = 0;
  for (std::size_t i = 0; i < cycle.size(); ++i) cost += metric(cycle[i], cycle[(i + 1) % cycle.size()]);
  return cost;
}

}  // namespace Atoll::tsp
