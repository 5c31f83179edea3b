// Lower bounds and gaps, as a caller gets them.
#include <limits>

#include "tests/api/examples.hpp"

namespace Atoll {
namespace {

Options with_bound(std::int64_t generations) {
  Options options = brief(generations);
  options.tsp.bound = true;
  return options;
}

TEST(Bound, ComesOnRequestAndLeavesTheSearchAlone) {
  const tsp::Instance cities = tsp::instance_from_points(random_points(200));
  const TspResult plain = solve(cities, brief(5));
  EXPECT_FALSE(plain.lower_bound || plain.gap);
  const TspResult bounded = solve(cities, with_bound(5));
  EXPECT_EQ(bounded.order, plain.order);
  const double bound = lower_bound(cities);
  EXPECT_EQ(bounded.lower_bound, bound);
  EXPECT_LT(bound, bounded.length);
  EXPECT_EQ(bounded.gap, bounded.length / bound - 1);
}

TEST(Bound, ProvesATourOptimalDespiteRealDistances) {
  std::vector<tsp::Point> parabola(30);
  for (int city = 0; city < 30; ++city) parabola[city] = {city / 3.0, city * city / 70.0};
  const TspResult result = solve(tsp::instance_from_points(parabola), with_bound(50));
  EXPECT_LE(result.lower_bound, result.length);
  EXPECT_EQ(result.gap, 0);
}

TEST(Bound, IsTheOptimumOfAFewCities) {
  for (int cities = 1; cities <= 4; ++cities) {
    const TspResult result = solve(tsp::instance_from_points(random_points(cities)), with_bound(1));
    EXPECT_EQ(result.lower_bound, result.length);
    EXPECT_EQ(result.gap, 0);
  }
}

TEST(Bound, GivesAnImpassableTourNoGap) {
  const std::vector<double> no_roads(100, std::numeric_limits<double>::infinity());
  const TspResult result = solve(tsp::instance_from_matrix(10, no_roads), with_bound(1));
  EXPECT_TRUE(result.lower_bound);
  EXPECT_FALSE(result.gap);
}

TEST(Bound, IsWeakerWithoutTimeOrWhenCancelled) {
  struct Impatient : Observer {
    bool cancelled() override { return true; }
  } impatient;
  const tsp::Instance cities = tsp::instance_from_points(random_points(200));
  Options no_time;
  no_time.stop.seconds = 0;
  const double full = lower_bound(cities);
  EXPECT_LT(lower_bound(cities, no_time), full);
  EXPECT_LT(lower_bound(cities, {}, impatient), full);
}

TEST(Bound, IsRefusedForBadDataAndForBatches) {
  EXPECT_REFUSED(lower_bound(tsp::instance_from_points({})), "there are 0 cities");
  const std::vector<tsp::Instance> batch{tsp::instance_from_points(random_points(10))};
  EXPECT_REFUSED(solve(batch, with_bound(1)), "tsp.bound: instance 0: a batch computes no bounds");
}

}  // namespace
}  // namespace Atoll
