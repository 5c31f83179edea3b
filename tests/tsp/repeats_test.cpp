// Identical places: which cities merge, and that the optimum survives where that is claimed.
#include "tsp/repeats.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "engine/evolution/permutation.hpp"
#include "tests/tsp/examples.hpp"
#include "tsp/itinerary.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {
namespace {

// City i lies where city places[i] of the original does.
Instance with_cities_at(const Instance& original, const std::vector<int>& places) {
  Instance instance = original;
  instance.size = static_cast<int>(places.size());
  instance.points = instance.shown = {};
  instance.heights = instance.matrix = {};
  for (const int place : places) {
    if (!original.points.empty()) instance.points.push_back(original.points[place]);
    if (!original.heights.empty()) instance.heights.push_back(original.heights[place]);
    if (original.norm != Norm::kMatrix) continue;
    for (const int other : places) instance.matrix.push_back(original.matrix[place * original.size + other]);
  }
  return instance;
}

int count_places(const Instance& instance) { return find_identical_cities(TourSpec(instance), 1).places; }

double length_of(const TourSpec& spec, const Tour& tour) {
  return static_cast<double>(Itinerary(spec, tour).length());
}

// For up to eight cities.
double optimum_of(const TourSpec& spec) { return length_of(spec, trivial_tour(spec).value()); }

TEST(Repeats, EveryKindOfInstanceIsMergedAlikeOnAnyThreads) {
  constexpr int kPlaces = 50;
  constexpr int kCities = 400;
  std::vector<int> visited = random_tour(kCities, 1);
  for (int& place : visited) place %= kPlaces;
  for (const Kind kind : kKinds) {
    if (kind == Kind::kCoincident) continue;
    SCOPED_TRACE(static_cast<int>(kind));
    const Instance distinct = example(kind, kPlaces, 1);
    EXPECT_EQ(count_places(distinct), kPlaces);
    const Instance instance = with_cities_at(distinct, visited);
    const TourSpec spec(instance);
    const Repeats places(spec, find_identical_cities(spec, 1));
    ASSERT_EQ(places.merged().instance().size, kPlaces);

    const Tour merged = places.merged().canonical(random_tour(kPlaces, 2));
    const Tour expanded = places.expand(merged);
    ASSERT_EQ(expanded.size(), kCities);
    EXPECT_TRUE(is_permutation(expanded.data(), kCities));
    EXPECT_NEAR(length_of(spec, expanded), length_of(places.merged(), merged), 1e-6);
    EXPECT_EQ(places.merged().canonical(places.contract(expanded)), merged);
    EXPECT_EQ(Repeats(spec, find_identical_cities(spec, 3)).expand(merged), expanded);
  }
}

TEST(Repeats, CitiesThatDifferInAnyRespectStayApart) {
  Instance points = instance_from_points({{0, 1}, {-0.0, 1}, {1, 0}, {0, 1}});
  EXPECT_EQ(count_places(points), 2);
  points.heights = {5, 5, 5, 6};
  EXPECT_EQ(count_places(points), 3);
  points.fixed_edges = {{0, 2}};
  EXPECT_EQ(count_places(points), 4);

  EXPECT_EQ(count_places(instance_from_matrix(3, {0, 0, 5, 0, 0, 5, 7, 7, 0})), 2);
  EXPECT_EQ(count_places(instance_from_matrix(3, {0, 0, 5, 0, 0, 5, 7, 8, 0})), 3);
  EXPECT_EQ(count_places(instance_from_matrix(3, {0, 0, 5, 0, 0, 6, 7, 7, 0})), 3);
  EXPECT_EQ(count_places(instance_from_matrix(3, {0, 0, 5, 1, 0, 5, 7, 7, 0})), 3);
}

TEST(Repeats, TheOptimumSurvivesWhereverThatIsClaimed) {
  int kept = 0;
  int lost = 0;
  for (const Kind kind : kKinds) {
    for (int seed = 0; seed < 24; ++seed) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(kind) << ' ' << seed);
      Instance instance = with_cities_at(example(kind, 4, seed), {0, 1, 2, 0, 3, 1, 0});
      if (seed % 3 == 0) instance.fixed_edges = {{1, 4}};
      const bool open = seed % 2 == 0;
      const TourSpec spec(instance, open, seed % 4 < 2 ? 3 : kNoCity, open && seed % 8 < 4 ? 2 : kNoCity);
      const Repeats places(spec, find_identical_cities(spec, 1));
      const Tour tour = places.expand(trivial_tour(places.merged()).value());
      EXPECT_FALSE(spec.violation_in(tour));
      const bool is_optimal = length_of(spec, tour) < optimum_of(spec) + 1e-6;
      EXPECT_TRUE(is_optimal || !places.keeps_optimum(2));
      kept += int{places.keeps_optimum(2)};
      lost += int{!is_optimal};
    }
  }
  EXPECT_GT(kept, 96);
  EXPECT_GT(lost, 0);
}

TEST(Repeats, AHubOrRoundingCanMakeASecondVisitShorter) {
  const Instance star = instance_from_matrix(3, {0, 1, 1, 1, 0, kNoRoad, 1, kNoRoad, 0});
  const Instance with_two_hubs = with_cities_at(star, {0, 0, 1, 2});
  Instance diagonal = instance_from_points({{1, 1}, {1, 1}, {0, 0}, {2, 2}});
  diagonal.rounded = true;
  for (const Instance& instance : {with_two_hubs, diagonal}) {
    const TourSpec spec(instance);
    const Repeats places(spec, find_identical_cities(spec, 1));
    EXPECT_LT(optimum_of(spec), optimum_of(places.merged()));
    EXPECT_FALSE(places.keeps_optimum(1));
  }
  const Instance with_two_leaves = with_cities_at(star, {0, 1, 1, 2});
  const TourSpec spec(with_two_leaves);
  EXPECT_TRUE(Repeats(spec, find_identical_cities(spec, 1)).keeps_optimum(1));
}

TEST(Repeats, GeoRoundingCountsALegBetweenIdenticalPoints) {
  Instance globe = example(Kind::kGlobe, 3, 1);
  globe.rounded = true;
  globe.rounding = Rounding::kDownPlusOne;
  for (const std::vector<int>& visited : {std::vector{0, 1, 0, 2, 0, 1}, std::vector{0, 0, 0}}) {
    for (const bool open : {false, true}) {
      const Instance instance = with_cities_at(globe, visited);
      const TourSpec spec(instance, open);
      const Repeats places(spec, find_identical_cities(spec, 1));
      const Tour merged = trivial_tour(places.merged()).value();
      EXPECT_EQ(length_of(spec, places.expand(merged)),
                length_of(places.merged(), merged) + places.added_length());
      EXPECT_FALSE(places.keeps_optimum(1));
    }
  }
}

}  // namespace
}  // namespace Atoll::tsp
