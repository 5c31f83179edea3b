// The parts of the search for a black box, each against a plain account of what it must do.
#include <gmock/gmock.h>

#include <set>

#include "custom/search/front.hpp"
#include "custom/search/model_minimum.hpp"
#include "custom/search/survival.hpp"
#include "custom/search/variation.hpp"

namespace Atoll::custom {
namespace {

using Rows = std::vector<std::vector<double>>;

std::vector<std::span<const double>> views_of(const Rows& rows) { return {rows.begin(), rows.end()}; }

std::vector<int> front_by_brute_force(const Rows& rows) {
  std::vector<int> front;
  for (int point = 0; point < std::ssize(rows); ++point) {
    bool is_beaten = false;
    for (int rival = 0; rival < std::ssize(rows); ++rival) {
      const bool is_no_worse = std::ranges::equal(rows[rival], rows[point], std::less_equal());
      is_beaten = is_beaten || (is_no_worse && (rows[rival] != rows[point] || rival < point));
    }
    if (!is_beaten) front.push_back(point);
  }
  return front;
}

TEST(ParetoFront, EqualsBruteForceWithManyTies) {
  for (int trial = 0; trial < 300; ++trial) {
    Random random({1}, trial, Purpose::kData);
    const int levels = 2 + random.below(30);
    Rows rows(1 + random.below(120), std::vector<double>(2 + trial % 3));
    for (std::vector<double>& row : rows) {
      for (double& value : row) value = random.below(levels);
      row[0] = random.below(3) - row[1] - row.back();
    }
    EXPECT_THAT(pareto_front(views_of(rows)), testing::UnorderedElementsAreArray(front_by_brute_force(rows)));
  }
}

TEST(Survival, DropsTheDominatedAndThenTheCrowdedButKeepsTheEnds) {
  const Rows rows{{0, 10}, {5, 5}, {5.1, 4.8}, {10, 0}, {6, 6}, {1e300, 1e300}};
  EXPECT_THAT(survivors(views_of(rows), 5), testing::UnorderedElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(survivors(views_of(rows), 3), testing::UnorderedElementsAre(0, 2, 3));
  EXPECT_THAT(survivors(views_of(rows), 2), testing::UnorderedElementsAre(0, 3));
}

Space mixed_space() {
  return Space({Parameter::whole("n", -2, 1),
                Parameter::choice("c", {"a", "b", "c"}),
                Parameter::order("p", 4),
                {"fixed", 7, 7}});
}

TEST(Space, ListsEachOfItsPointsOnce) {
  const Space space = mixed_space();
  ASSERT_EQ(space.size(), 4 * 3 * 24);
  std::set<Point> points;
  for (int index = 0; index < space.size(); ++index)
    EXPECT_TRUE(space.contains(*points.insert(space.point_at(index)).first));
  EXPECT_EQ(std::ssize(points), space.size());
}

TEST(Space, GivesTheEndsOfAnIntegerTheirShare) {
  const Space space({Parameter::whole("n", -1, 1)});
  const NumberAxis& axis = space.numbers()[0];
  EXPECT_THAT((std::vector{axis.value_at(0), axis.value_at(0.33), axis.value_at(0.34), axis.value_at(0.67),
                           axis.value_at(1)}),
              testing::ElementsAre(-1, -1, 0, 1, 1));
  EXPECT_EQ(space.text_of({axis.value_at(0.4)}, 0), "0");
}

TEST(Variation, NeverLeavesTheSpace) {
  std::vector<Parameter> parameters = mixed_space().parameters();
  parameters.push_back({"r", 1e-9, 1e9, {}, true});
  const Space space(parameters);
  Random random({1}, 0, Purpose::kData);
  for (const Operator which : operators_for(space)) {
    int changed = 0;
    for (int child = 0; child < 200; ++child) {
      const std::array points{space.draw(random), space.draw(random), space.draw(random)};
      const Point varied = vary(space, which, {points[0], points[1], points[2]}, random);
      ASSERT_TRUE(space.contains(varied));
      changed += varied != points[0];
    }
    EXPECT_GT(changed, 150);
  }
}

TEST(QuadraticModel, LeadsToTheMinimumOnACurvedBorder) {
  Random random({1}, 0, Purpose::kData);
  Eigen::MatrixXd points(12, 2);
  Eigen::MatrixXd values(12, 2);
  for (Eigen::Index row = 0; row < points.rows(); ++row) {
    for (double& coordinate : points.row(row)) coordinate = 2 * random.precise_unit() - 1;
    values.row(row) << (points.row(row) - Eigen::RowVector2d(3, 4)).squaredNorm(),
        points.row(row).squaredNorm() - 1;
  }
  const std::vector<Quadratic> models = fit_quadratics(points, values);
  ASSERT_EQ(models.size(), 2);
  const ModelMinimum minimum = minimum_of(models[0], std::span(models).subspan(1), 10);
  EXPECT_LT((minimum.point - Eigen::Vector2d(0.6, 0.8)).norm(), 1e-4);
  EXPECT_NEAR(minimum.multipliers[0], 4, 0.1);
}

}  // namespace
}  // namespace Atoll::custom
