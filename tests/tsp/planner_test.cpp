// The planner's choices, on a simulated clock.
#include "tsp/regions/planner.hpp"

#include <algorithm>

#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tests/tsp/placements.hpp"
#include "tsp/regions/edge_lengths.hpp"

namespace Atoll::tsp {
namespace {

struct Simulation {
  Schedule passes;
  double seconds = 0;

  int largest_population() const {
    int largest = 0;
    for (const Pass& pass : passes)
      largest = std::max(largest, pass.solver == PassSolver::kEax ? pass.effort : 0);
    return largest;
  }
};

// Each pass takes `slowdown` times as long as modelled, and gains half as much as the one before.
Simulation simulate(const Instance& instance, const Goal& goal, int threads = 1, double slowdown = 1) {
  const TourSpec spec(instance);
  const Placement placement = on_cpu(threads);
  Communicator alone;
  const PassCosts model(alone, placement, spec);
  PassCosts costs(alone, placement, spec);
  const Planner planner(costs, goal);
  PassHistory history;
  double seconds = 0;
  for (double gain = 0.1; seconds < goal.seconds.value_or(1e9) && history.passes.size() < 200; gain /= 2) {
    if (planner.is_finished(history) && !goal.outlasts_convergence) break;
    const Pass pass = planner.next_pass(history, instance.size / 3, seconds);
    EXPECT_EQ(costs.obstacle_to(pass), std::nullopt);
    const double taken = slowdown * model.seconds_for(pass);
    seconds += taken;
    costs.record_pass(pass, 1, taken);
    history.record(pass, gain);
  }
  return {history.passes, seconds};
}

TEST(Planner, FillsTheBudgetWhateverTheSpeed) {
  const Instance instance = example(Kind::kReal, 50'000, 1);
  for (const double slowdown : {0.5, 1.0, 3.0}) {
    for (const double budget : {5.0, 30.0, 200.0}) {
      const Simulation run = simulate(instance, {budget}, 1, slowdown);
      EXPECT_GE(run.seconds, budget);
      EXPECT_LT(run.seconds, budget + slowdown) << to_string(run.passes);
      EXPECT_LT(run.passes.size(), 30);
    }
  }
}

// Its speed is only estimated from that of local search.
TEST(Planner, TheFirstEvolutionFitsTheBudgetIfItIsHalfAsLongAgainAsEstimated) {
  const Instance instance = example(Kind::kReal, 13'000, 1);
  const TourSpec spec(instance);
  const Placement placement = on_cpu();
  Communicator alone;
  const PassCosts costs(alone, placement, spec);
  for (const double budget : {4, 5, 6, 8, 12}) {
    double seconds = 0;
    for (const Pass& pass : simulate(instance, {budget}).passes) {
      if (pass.is_evolution()) {
        EXPECT_LT(seconds + 1.5 * costs.seconds_for(pass), budget) << to_string(Schedule{pass});
        break;
      }
      seconds += costs.seconds_for(pass);
    }
  }
}

TEST(Planner, MoreTimeOrMoreThreadsBuyALargerPopulation) {
  const Instance instance = example(Kind::kReal, 50'000, 1);
  EXPECT_EQ(simulate(instance, {3}).largest_population(), 0);
  const int population = simulate(instance, {60}).largest_population();
  EXPECT_GT(population, 32);
  EXPECT_GT(simulate(instance, {240}).largest_population(), 1.5 * population);
  EXPECT_GT(simulate(instance, {60}, 8).largest_population(), 1.5 * population);
  EXPECT_LT(simulate(instance, {60}, 1, 2).largest_population(), population);
}

TEST(Planner, EndsEarlyOnlyAfterAFullSizePopulation) {
  for (const Kind kind : {Kind::kReal, Kind::kOneWay}) {
    const Simulation run = simulate(example(kind, 1000, 1), {1000});
    EXPECT_EQ(run.passes.end()[-2], (Pass{PassSolver::kEax, Pass::kWholeTour, 512}));
    EXPECT_LT(run.seconds, 100);
  }
}

TEST(Planner, RestartsWithLargerPopulationsIfTheRunOutlastsConvergence) {
  const Simulation run = simulate(example(Kind::kReal, 1000, 1), {100, true});
  EXPECT_GE(run.seconds, 100);
  EXPECT_GE(run.largest_population(), 2048);
  EXPECT_LT(run.passes.size(), 40);
}

TEST(Planner, WithoutABudgetEndsByItselfWhateverTheWorkers) {
  for (const int cities : {10'000, 60'000}) {
    const Instance instance = example(Kind::kReal, cities, 1);
    const Simulation run = simulate(instance, {});
    EXPECT_LT(run.passes.size(), 20);
    EXPECT_GE(run.largest_population(), 300);
    EXPECT_EQ(simulate(instance, {}, 16, 3).passes, run.passes);
  }
}

TEST(Planner, SkipsCoarseLevelsThatLeaveNoTimeForTheDescent) {
  const Instance instance = example(Kind::kReal, 200'000, 1);
  const auto levels = [&](double budget) {
    const Schedule passes = simulate(instance, {budget}).passes;
    return std::ranges::find(passes, 1, &Pass::coarseness) - passes.begin();
  };
  EXPECT_EQ(levels(10), 4);
  EXPECT_EQ(levels(1.1), 1);
}

TEST(Planner, ASmallPopulationFromAnEarlierBudgetDoesNotEndARunWithoutOne) {
  const Instance instance = example(Kind::kReal, 300, 1);
  const TourSpec spec(instance);
  const Placement placement = on_cpu();
  Communicator alone;
  const PassCosts costs(alone, placement, spec);
  for (const int population : {26, 512}) {
    PassHistory history;
    history.record({PassSolver::kEax, Pass::kWholeTour, population}, 0.01);
    history.record({PassSolver::kLinKernighan, Pass::kWholeTour, 1000}, 0);
    EXPECT_EQ(Planner(costs, {}).is_finished(history), population == 512);
  }
}

TEST(Planner, APopulationIsSlowToSaveOnlyBesideAShortBudget) {
  const Instance instance = example(Kind::kReal, 20'000, 1);
  const TourSpec spec(instance);
  const Placement placement = on_cpu();
  Communicator alone;
  const PassCosts costs(alone, placement, spec);
  const Pass pass{PassSolver::kEax, Pass::kWholeTour, 4000};
  EXPECT_TRUE(Planner(costs, {10}).is_slow_to_save(pass));
  EXPECT_FALSE(Planner(costs, {3600}).is_slow_to_save(pass));
  EXPECT_FALSE(Planner(costs, {}).is_slow_to_save(pass));
}

TEST(Planner, KeepsAPopulationThatTheUserHasFixed) {
  const Simulation run = simulate(example(Kind::kReal, 20'000, 1), {.population = 20});
  EXPECT_EQ(run.largest_population(), 20);
  EXPECT_LT(run.passes.size(), 20);
}

TEST(EdgeLengths, CountsTheEdgesThatMakeUpHalfTheTour) {
  Instance instance;
  instance.size = 6;
  instance.points = {{0, 0}, {1, 0}, {2, 0}, {1002, 0}, {1001, 0}, {1000, 0}};
  const TourSpec spec(instance);
  const EdgeLengths lengths({spec.metric(), instance.size}, {0, 1, 2, 3, 4, 5}, 2);
  EXPECT_EQ(lengths.total(), cost_of(spec.metric(), {0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(lengths.long_edges(), 2);
}

}  // namespace
}  // namespace Atoll::tsp
