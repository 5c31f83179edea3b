// CMA-ES, with default options, on functions whose minimum is 0.
#include <cmath>
#include <numbers>

#include "tests/api/examples.hpp"

namespace Atoll {
namespace {

template <class Function>
CustomResult minimised_by_cma(const Reals& space, Function function, std::int64_t generations) {
  Options options = brief(generations);
  options.ga.population.reset();
  options.ga.crossover = Crossover::kCma;
  options.stop.target = 1e-6;
  return solve(minimise(space, [function](Memory& /*memory*/) { return function; }), options);
}

TEST(CmaEs, LearnsScalesAThousandTimesApart) {
  for (const int size : {2, 20, 100}) {
    const auto ellipsoid = [size](const double* x) {
      double sum = 0;
      for (int i = 0; i < size; ++i) sum += std::pow(1e6, i / (size - 1.0)) * (x[i] - 1) * (x[i] - 1);
      return sum;
    };
    EXPECT_EQ(minimised_by_cma(Reals(size, -5, 5), ellipsoid, 2000).run.stopped_by, StopReason::kTarget)
        << size;
  }
}

TEST(CmaEs, FollowsACurvedValley) {
  const auto rosenbrock = [](const double* x) {
    double sum = 0;
    for (int i = 0; i < 9; ++i) sum += 100 * std::pow(x[i + 1] - x[i] * x[i], 2) + std::pow(1 - x[i], 2);
    return sum;
  };
  EXPECT_LE(minimised_by_cma(Reals(10, -5, 5), rosenbrock, 2000).fitness, 1.001e-6);
}

TEST(CmaEs, RestartsLeaveLocalMinima) {
  const auto rastrigin = [](const double* x) {
    double sum = 0;
    for (int i = 0; i < 6; ++i) sum += x[i] * x[i] + 10 - 10 * std::cos(2 * std::numbers::pi * x[i]);
    return sum;
  };
  EXPECT_LE(minimised_by_cma(Reals(6, -3, 7), rastrigin, 10'000).fitness, 1.001e-6);
}

TEST(CmaEs, ReachesBoundsAndKeepsWithinThem) {
  const auto slope = [](const double* x) { return x[0] - x[1] + x[2]; };
  const CustomResult result = minimised_by_cma(Reals({2, -1, 3}, {1000, 5, 3}), slope, 500);
  EXPECT_THAT(std::get<std::vector<double>>(result.genome),
              testing::Pointwise(testing::DoubleNear(2e-6), {2.0, 5.0, 3.0}));
  EXPECT_GE(result.fitness, 0);
}

TEST(CmaEs, FindsASmallRegionWhereTheFunctionIsDefined) {
  const auto cap = [](const double* x) {
    return 1 - std::sqrt(1 - std::pow(x[0] - 4, 2) - std::pow(x[1], 2));
  };
  EXPECT_LE(minimised_by_cma(Reals(2, -20, 20), cap, 500).fitness, 1.001e-6);
}

TEST(CmaEs, RefusesTooManyGenes) {
  const auto first = [](const double* x) { return x[0]; };
  EXPECT_REFUSED(minimised_by_cma(Reals(501, 0, 1), first, 1), "cma takes 500 at most");
}

}  // namespace
}  // namespace Atoll
