// Black boxes through the installed interface.
#include <atoll_solver.hpp>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <set>

namespace Atoll {
namespace {

using Numbers = BlackBox::Numbers;

Options with_budget(std::int64_t evaluations, int threads = 1) {
  Options options;
  options.stop.evaluations = evaluations;
  options.threads = threads;
  return options;
}

Numbers banana(const Numbers& x) { return {100 * std::pow(x[1] - x[0] * x[0], 2) + std::pow(1 - x[0], 2)}; }
std::vector<Parameter> plane() { return {{"x", -2, 2}, {"y", -2, 2}}; }

TEST(BlackBox, FindsTheBottomOfACurvedValleyWithinItsExactBudget) {
  int calls = 0;
  const auto counted = [&](const Numbers& x) { return ++calls, banana(x); };
  const BlackBoxResult result = solve(BlackBox{plane(), counted}, with_budget(3001));
  EXPECT_THAT(result.best.value().point, testing::Each(testing::DoubleNear(1, 1e-4)));
  EXPECT_EQ(calls, 3001);
  EXPECT_EQ(result.run.evaluations, 3001);
  EXPECT_EQ(result.run.stopped_by, StopReason::kEvaluations);
}

TEST(BlackBox, TakesOneCourseOnThreadsAndVectorised) {
  BlackBox together{plane()};
  together.vectorised = [](std::vector<Numbers> points) {
    std::ranges::transform(points, points.begin(), banana);
    return points;
  };
  const auto hash = solve(BlackBox{plane(), banana}, with_budget(500)).run.population_hash;
  EXPECT_EQ(solve(BlackBox{plane(), banana}, with_budget(500, 3)).run.population_hash, hash);
  EXPECT_EQ(solve(together, with_budget(500)).run.population_hash, hash);
  EXPECT_EQ(solve(together, with_budget(500, 2)).run.population_hash, hash);
}

TEST(BlackBox, ReachesTheTipOfAThinFeasibleCrescent) {
  const auto crescent = [](const Numbers& x) -> Numbers {
    const double up = std::pow(x[1] - 5, 2);
    return {std::pow(x[0] - 10, 3) + std::pow(x[1] - 20, 3), 100 - std::pow(x[0] - 5, 2) - up,
            std::pow(x[0] - 6, 2) + up - 82.81};
  };
  const BlackBoxResult result = solve(BlackBox{{{"x", 13, 100}, {"y", 0, 100}}, crescent}, with_budget(3000));
  EXPECT_TRUE(result.is_feasible);
  EXPECT_NEAR(result.best.value().values[0], -6961.8139, 0.01);
}

TEST(BlackBox, TriesEachPointOfASmallSpaceOnceAndThenEnds) {
  std::multiset<Numbers> tried;
  const auto needle = [&](const Numbers& x) -> Numbers {
    tried.insert(x);
    return {x == Numbers{17, 2} ? -1 : x[0]};
  };
  const BlackBox box{{Parameter::whole("n", 1, 40), Parameter::choice("c", {"a", "b", "c"})}, needle};
  const BlackBoxResult result = solve(box, with_budget(1000));
  EXPECT_EQ(result.run.stopped_by, StopReason::kConverged);
  EXPECT_EQ(result.best.value().values[0], -1);
  EXPECT_EQ(tried.size(), 120);
  EXPECT_EQ(std::set(tried.begin(), tried.end()).size(), 120);
}

TEST(BlackBox, OrdersJobsByTheirLength) {
  const auto total_wait = [](const Numbers& order) -> Numbers {
    Numbers ends(order.size());
    std::partial_sum(order.begin(), order.end(), ends.begin());
    return {std::reduce(ends.begin(), ends.end())};
  };
  const BlackBoxResult result =
      solve(BlackBox{{Parameter::order("jobs", 15)}, total_wait}, with_budget(6000));
  EXPECT_TRUE(std::ranges::is_sorted(result.best.value().point));
}

TEST(BlackBox, HasAFrontThatNoFeasibleTrialDominates) {
  std::vector<Numbers> feasible;
  BlackBox box{plane(), [&](const Numbers& x) {
                 const Numbers values{std::hypot(x[0], x[1]), std::hypot(x[0] - 1, x[1]), 0.25 - x[0]};
                 return values[2] <= 0 ? feasible.emplace_back(values) : values;
               }};
  box.objectives = 2;
  const BlackBoxResult result = solve(box, with_budget(1500));
  ASSERT_GT(result.front.size(), 50);
  for (const Trial& trial : result.front) {
    const auto is_no_worse = [&](const Numbers& other) {
      return other[0] <= trial.values[0] && other[1] <= trial.values[1];
    };
    EXPECT_EQ(std::ranges::count_if(feasible, is_no_worse), 1);
    EXPECT_NEAR(trial.values[0] + trial.values[1], 1, 0.1);
  }
  EXPECT_NEAR(result.front.front().values[0], 0.25, 0.02);
  EXPECT_NEAR(result.front.back().values[1], 0, 0.02);
}

TEST(BlackBox, CountsAnExceptionAsTheWorstUnlessAllThrow) {
  const auto fragile = [](const Numbers& x) {
    return x[0] < 0 ? throw std::domain_error("left half") : banana(x);
  };
  const BlackBoxResult result = solve(BlackBox{plane(), fragile}, with_budget(3000));
  EXPECT_LT(result.best.value().values[0], 1e-6);
  EXPECT_EQ(result.first_failure, "it threw: left half");
  const BlackBox broken{{{"x", -2, -1}, {"y", -2, 2}}, fragile};
  EXPECT_THAT([&] { solve(broken); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("it threw: left half")));
}

TEST(BlackBox, KeepsSearchingWhileTheObjectiveIsInfinite) {
  const auto island = [](const Numbers& x) -> Numbers {
    return {std::hypot(x[0] - 1.5, x[1] + 1.5) < 0.2 ? x[0] : INFINITY};
  };
  EXPECT_NEAR(solve(BlackBox{plane(), island}, with_budget(4000)).best.value().values[0], 1.3, 0.01);
}

TEST(BlackBox, TriesTheStartFirst) {
  BlackBox box{plane(), banana};
  box.parameters[0].start = box.parameters[1].start = 1;
  const Trial best = solve(box, with_budget(50)).best.value();
  EXPECT_EQ(best.index, 0);
  EXPECT_EQ(best.values[0], 0);
}

}  // namespace
}  // namespace Atoll
