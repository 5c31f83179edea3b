// Each problem's data and result, through the installed interface.
#include <numbers>
#include <numeric>

#include "tests/api/examples.hpp"

namespace Atoll {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST(ApiTours, TheOrderHasTheLengthThatIsReported) {
  const std::vector<tsp::Point> points = random_points(60);
  Options options = brief();
  options.tsp.route = RouteKind::kOpen;
  options.tsp.start = 7;
  options.tsp.end = 0;
  const TspResult tour = solve(tsp::instance_from_points(points), options);
  ASSERT_EQ(std::set(tour.order.begin(), tour.order.end()).size(), 60);
  EXPECT_EQ(tour.order.front(), 7);
  EXPECT_EQ(tour.order.back(), 0);
  double length = 0;
  for (int stop = 1; stop < 60; ++stop) {
    const tsp::Point from = points[tour.order[stop - 1]];
    const tsp::Point to = points[tour.order[stop]];
    length += std::hypot(from.x - to.x, from.y - to.y);
  }
  EXPECT_NEAR(tour.length, length, 1e-6);
}

TEST(ApiTours, PlacesOnTheEquatorGiveItsLength) {
  const TspResult tour = solve(tsp::instance_from_latlon({{0, 0}, {0, 180}, {0, 90}, {0, -90}}), brief());
  EXPECT_NEAR(tour.length, 2 * std::numbers::pi * 6371.0088, 1e-6);
}

TEST(ApiTours, AMatrixMayBeOneWayAndLackRoads) {
  const TspResult tour = solve(tsp::instance_from_matrix(3, {NAN, kInfinity, 1, 2, -1, 9, 9, 3, 7}), brief());
  EXPECT_THAT(tour.order, ElementsAre(0, 2, 1));
  EXPECT_EQ(tour.length, 6);
  EXPECT_TRUE(tour.passable);
  EXPECT_FALSE(solve(tsp::instance_from_matrix(2, {0, kInfinity, 1, 0}), brief()).passable);
  EXPECT_EQ(solve(tsp::instance_from_matrix(3, {0, NAN, 1, 2, 0, 9, 9, 3, 0}), brief()).length, 6);
}

TEST(ApiTours, BadDataIsRefused) {
  EXPECT_REFUSED(solve(tsp::instance_from_points({})), "there are 0 cities");
  EXPECT_REFUSED(solve(tsp::instance_from_points({{0, 0}, {1, NAN}})), "city 1 has the coordinate nan");
  EXPECT_REFUSED(solve(tsp::instance_from_points({{-1e101, 0}})), "finite numbers up to 1e+100");
  EXPECT_REFUSED(tsp::instance_from_latlon({{0, 0}, {91, 0}}), "place 1 lies at latitude 91");
  EXPECT_REFUSED(tsp::instance_from_latlon({{0, NAN}}), "longitude nan");
  EXPECT_REFUSED(solve(tsp::instance_from_matrix(2, {0, 1, 1})), "has 3 matrix entries");
  EXPECT_REFUSED(solve(tsp::instance_from_matrix(2, {0, 1, -1, 0})), "from city 1 to city 0 is -1");

  EXPECT_REFUSED(solve(tsp::instance_from_matrix(30'001, {})), "the limits are 1 and 30000");

  tsp::Instance instance = tsp::instance_from_points(random_points(20));
  instance.fixed_edges = {{3, 20}};
  EXPECT_REFUSED(solve(instance), "a fixed edge joins cities 3 and 20");
  instance.size = 21;
  EXPECT_REFUSED(solve(instance), "has 20 points, and its size calls for 21");
}

TEST(ApiTours, OptionsThatDoNotFitTheDataAreRefused) {
  const tsp::Instance instance = tsp::instance_from_points(random_points(3));
  Options options = brief();
  options.tsp.start = 3;
  EXPECT_REFUSED(solve(instance, options), "tsp.start: there is no city 3");
  options.tsp.start = 1;
  for (const std::vector<int>& tour : {std::vector{0, 1}, {0, 1, 1}, {1, 2, 3}, {0, -1, 1}}) {
    options.tsp.initial = tour;
    EXPECT_REFUSED(solve(instance, options), "tsp.initial: it must list each city from 0 to 2 once");
  }
}

TEST(ApiRankers, AModelFromArraysRanksUnseenQueries) {
  const JudgedArrays unseen(10, 2);
  const RankResult result = solve({.train = JudgedArrays().dataset(), .test = unseen.dataset()}, brief(20));
  ASSERT_EQ(result.parts.size(), 3);
  EXPECT_TRUE(result.held_out);
  EXPECT_EQ(result.parts[0].queries + result.parts[1].queries, 30);
  EXPECT_EQ(result.parts[2].part, "test");
  EXPECT_GT(result.parts[2].fitness, 0.98);
  ASSERT_TRUE(result.best_feature.has_value());
  EXPECT_GT(result.parts[2].fitness, result.best_feature.value_or(EvaluatedModel()).parts.at(2).fitness);

  const std::vector<double> scores = predict(result.model, unseen.features, JudgedArrays::kColumns);
  EXPECT_EQ(scores, rank::predict(result.model, unseen.dataset(), 1));
  EXPECT_EQ(scores,
            predict(parse_model(format_model(result.model)), unseen.features, JudgedArrays::kColumns));
  EXPECT_REFUSED(predict(result.model, unseen.features, 2), "the model was trained on 4");
}

TEST(ApiRankers, BadDataIsRefused) {
  EXPECT_REFUSED(dataset_from_arrays({}, 1, {}, {}), "there are no rows");
  EXPECT_REFUSED(dataset_from_arrays({1, 2}, 0, {1}, {1}), "there are 0 columns");
  EXPECT_REFUSED(dataset_from_arrays({1, 2, 3}, 2, {1}, {1}), "do not fill rows of 2 columns");
  EXPECT_REFUSED(dataset_from_arrays({1, 2}, 1, {1, 0}, {1}), "2 rows of features, 2 labels and 1 query ids");
  EXPECT_REFUSED(dataset_from_arrays({1, 2, 3, INFINITY}, 2, {1, 0}, {1, 1}), "row 1, column 1 is inf");
  EXPECT_REFUSED(dataset_from_arrays({1, 2}, 1, {1, -1}, {1, 1}), "row 1 has the label -1");
  EXPECT_REFUSED(dataset_from_arrays({1, 2}, 1, {NAN, 1}, {1, 1}), "row 0 has the label nan");
  EXPECT_REFUSED(solve(RankingData()), "the training data is empty");
  EXPECT_REFUSED(solve({JudgedArrays().dataset(), dataset_from_arrays({1, 2}, 1, {1, 0}, {1, 1})}),
                 "the validation data has 1 features, and the training data 4");
}

TEST(ApiCustom, TheBottomOfABowlIsFound) {
  Options options = brief(2000);
  options.stop.target = 1e-6;
  const CustomResult result = solve(bowl(), options);
  EXPECT_LE(result.fitness, 1.001e-6);
  EXPECT_THAT(std::get<std::vector<double>>(result.genome),
              ElementsAre(DoubleNear(1, 2e-3), DoubleNear(-2, 2e-3)));
}

TEST(ApiCustom, AFunctionThatNvccDidNotCompileRefusesGpus) {
  Options options;
  options.device = DeviceKind::kGpu;
  EXPECT_REFUSED(solve(bowl(), options), "device: nvcc did not compile this program");
}

}  // namespace
}  // namespace Atoll
