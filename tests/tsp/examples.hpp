// Seeded instances of every kind, the awkward ones included.
#pragma once

#include <array>
#include <numbers>

#include "kernels/common/random.hpp"
#include "tsp/instance.hpp"

namespace Atoll::tsp {

enum class Kind {
  kWhole,
  kCeiling,
  kReal,
  kPseudo,
  kManhattan,
  kMaximum,
  kSpace,
  kGlobe,
  kClusters,
  kHeaps,
  kMatrix,
  kOneWay
};

inline constexpr std::array kKinds{Kind::kWhole,     Kind::kCeiling, Kind::kReal,   Kind::kPseudo,
                                   Kind::kManhattan, Kind::kMaximum, Kind::kSpace,  Kind::kGlobe,
                                   Kind::kClusters,  Kind::kHeaps,   Kind::kMatrix, Kind::kOneWay};

inline Point example_point(Kind kind, int city, Random& random) {
  const Point unit{random.precise_unit(), random.precise_unit()};
  const Point whole{std::floor(1e4 * unit.x), std::floor(1e4 * unit.y)};
  switch (kind) {
    case Kind::kReal:
      return unit;
    case Kind::kGlobe:
      return {180 * unit.x - 90, 360 * unit.y - 180};
    case Kind::kClusters:
      return {whole.x + 1e7 * (city % 2), whole.y + 1e7 * (city % 3)};
    case Kind::kHeaps:  // many cities in each of nine places
      return {100 * std::floor(3 * unit.x), 100 * std::floor(3 * unit.y)};
    default:
      return whole;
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
        const double there = instance.matrix[from * cities + to] = random.below(1000);
        instance.matrix[to * cities + from] = kind == Kind::kMatrix ? there : random.below(1000);
      }
    }
    return instance;
  }
  for (int city = 0; city < cities; ++city) {
    instance.shown.push_back(example_point(kind, city, random));
    if (kind == Kind::kSpace) instance.heights.push_back(random.below(10'000));
  }
  instance.points = instance.shown;
  instance.rounded = kind != Kind::kReal && kind != Kind::kGlobe;
  if (kind == Kind::kCeiling || kind == Kind::kPseudo) instance.rounding = Rounding::kUp;
  if (kind == Kind::kPseudo) instance.norm = Norm::kPseudoEuclidean;
  if (kind == Kind::kManhattan) instance.norm = Norm::kManhattan;
  if (kind == Kind::kMaximum) instance.norm = Norm::kMaximum;
  if (kind == Kind::kGlobe) instance.wrap_round_sphere(6371, std::numbers::pi);
  return instance;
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
