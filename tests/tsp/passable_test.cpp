// Passable tours of matrices with few roads.
#include "tsp/passable.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "engine/evolution/permutation.hpp"
#include "tests/tsp/examples.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {
namespace {

struct RoadNetwork {
  RoadNetwork(int size, bool one_way_roads, std::uint64_t seed)
      : cities(size),
        one_way(one_way_roads),
        random({seed}, 2, Purpose::kData),
        matrix(std::size_t(size) * size, kNoRoad) {}

  void add(int from, int to) {
    matrix[from * cities + to] = 1 + random.below(1000);
    if (!one_way) matrix[to * cities + from] = matrix[from * cities + to];
  }

  void add_random(int roads) {
    for (int road = 0; road < roads; ++road) {
      const int from = random.below(cities);
      add(from, random.below(cities));
    }
  }

  void add_path(const Tour& path, bool closed) {
    for (int stop = closed ? 0 : 1; stop < cities; ++stop)
      add(path[(stop + cities - 1) % cities], path[stop]);
  }

  Instance instance() const { return instance_from_matrix(cities, matrix); }

  int cities;
  bool one_way;
  Random random;
  std::vector<double> matrix;
};

std::optional<Tour> passable_tour(const TourSpec& spec) {
  return find_passable_tour(spec, 1, [] { return false; });
}

bool is_answer(const TourSpec& spec, const std::optional<Tour>& tour) {
  const int cities = spec.instance().size;
  return tour && std::ssize(*tour) == cities && is_permutation(tour->data(), cities) &&
         !spec.violation_in(*tour) && Itinerary(spec, *tour).is_passable();
}

TEST(PassableTours, APlantedTourIsFoundAmongAnyNumberOfOtherRoads) {
  constexpr int kCities = 300;
  for (const bool one_way : {false, true}) {
    for (const int roads : {0, kCities / 2, kCities, 2 * kCities, 20 * kCities}) {
      for (int seed = 1; seed <= 3; ++seed) {
        SCOPED_TRACE(testing::Message() << one_way << ' ' << roads << ' ' << seed);
        const Tour planted = random_tour(kCities, seed);
        RoadNetwork network(kCities, one_way, seed);
        network.add_random(roads);
        network.add_path(planted, false);
        const Instance path = network.instance();
        for (const TourSpec& spec : {TourSpec(path, true), TourSpec(path, true, planted.front()),
                                     TourSpec(path, true, planted.front(), planted.back())}) {
          EXPECT_TRUE(is_answer(spec, passable_tour(spec)));
        }
        network.add_path(planted, true);
        Instance cycle = network.instance();
        EXPECT_TRUE(is_answer(TourSpec(cycle), passable_tour(TourSpec(cycle))));
        for (int stop = 1; stop < kCities; stop += 7)
          cycle.fixed_edges.emplace_back(planted[stop - 1], planted[stop]);
        EXPECT_TRUE(is_answer(TourSpec(cycle), passable_tour(TourSpec(cycle))));
      }
    }
  }
}

// Unlike a random graph, a grid falls into many short cycles.
TEST(PassableTours, AGridOfStreetsHasATourOnlyIfItsCitiesAreEven) {
  for (const int side : {5, 30}) {
    RoadNetwork network(side * side, false, 1);
    for (int city = 0; city < side * side; ++city) {
      if (city % side > 0) network.add(city - 1, city);
      if (city >= side) network.add(city - side, city);
    }
    const Instance grid = network.instance();
    EXPECT_EQ(is_answer(TourSpec(grid), passable_tour(TourSpec(grid))), side % 2 == 0);
    EXPECT_TRUE(is_answer(TourSpec(grid, true), passable_tour(TourSpec(grid, true))));
  }
}

TEST(PassableTours, ASmallNetworkGetsATourExactlyIfItHasOne) {
  constexpr int kCities = 7;
  int with_tour = 0;
  for (int seed = 0; seed < 200; ++seed) {
    RoadNetwork network(kCities, seed % 2 == 1, seed);
    network.add_random(network.one_way ? 24 : 14);
    const Instance instance = network.instance();
    const TourSpec spec(instance, seed % 4 >= 2);
    Tour order(kCities);
    std::iota(order.begin(), order.end(), 0);
    bool exists = is_answer(spec, order);
    while (!exists && std::next_permutation(order.begin(), order.end())) exists = is_answer(spec, order);
    const std::optional<Tour> found = passable_tour(spec);
    EXPECT_EQ(found.has_value(), exists) << seed;
    EXPECT_EQ(is_answer(spec, found), exists) << seed;
    with_tour += int{exists};
  }
  EXPECT_GT(with_tour, 50);
  EXPECT_LT(with_tour, 150);
}

TEST(PassableTours, AHopelessSearchEndsWhenItIsInterrupted) {
  constexpr int kCities = 1000;
  RoadNetwork islands(kCities, false, 1);  // the even cities, and the odd ones
  for (int city = 0; city < kCities; ++city) {
    for (const int ahead : {2, 4, 6}) islands.add(city, (city + ahead) % kCities);
  }
  const Instance instance = islands.instance();
  int polls = 0;
  EXPECT_FALSE(find_passable_tour(TourSpec(instance), 1, [&] { return ++polls == 2; }));
  EXPECT_EQ(polls, 2);
}

TEST(PassableTours, OnlyAMatrixWithAPoorlyConnectedCityNeedsOne) {
  Instance instance = example(Kind::kOneWay, 20, 1);
  instance.matrix[1] = kNoRoad;
  EXPECT_FALSE(lacks_many_roads(instance));
  for (int from = 2; from < 15; ++from) instance.matrix[from * 20 + 1] = kNoRoad;
  EXPECT_TRUE(lacks_many_roads(instance));
  EXPECT_FALSE(lacks_many_roads(example(Kind::kReal, 20, 1)));
}

}  // namespace
}  // namespace Atoll::tsp
