// Passes over regions, from the schedule's text to the joined tour.
#include "tsp/regions/regions.hpp"

#include <algorithm>
#include <numeric>

#include "engine/evolution/permutation.hpp"
#include "support/errors.hpp"
#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tests/tsp/placements.hpp"
#include "tsp/local/chained_search.hpp"
#include "tsp/regions/join.hpp"
#include "tsp/regions/region.hpp"

namespace Atoll::tsp {
namespace {

constexpr const char* kMixedPasses =
    "lk:60:300/4,lk:40:0,eax:50:6/2,eax:70:8,lk:all:100,hk:all:100,eax:all:6";
constexpr const char* kWholePasses = "lk:all:0,lk:all:300,hk:all:300,eax:all:6";

// The strategy, outside the run loop.
struct RegionsRun {
  RegionsRun(const TourSpec& spec, const std::string& schedule, Placement where = on_cpu(),
             Tour warm_start = {})
      : placement(std::move(where)),
        context{communicator, placement, 7, timing},
        regions(context, spec,
                {.goal = {},
                 .schedule = parse_schedule(schedule),
                 .warm_start = std::move(warm_start),
                 .on_pass = [this](const Schedule& passes) { made = passes; }}) {
    regions.initialise([] { return false; });
  }

  bool step() {
    if (regions.status().front().converged) return false;
    ++generation;
    while (regions.advance(generation, 0) != Advance::kComplete) {
    }
    return true;
  }

  Tour tour() { return from_bytes<int>(regions.best().genome); }

  Tour solve() {
    while (step()) {
    }
    return tour();
  }

  Communicator communicator;
  Placement placement;
  Timing timing;
  Context context;
  Schedule made;
  Regions regions;
  int generation = 0;
};

Cost route_cost(const TourSpec& spec, const Tour& tour) {
  return cost_of(spec.metric(), tour) - (spec.open() ? spec.metric()(tour.back(), tour.front()) : 0);
}

TEST(Schedule, IsReadAsItIsWritten) {
  const std::string text = "lk:8000:1000/256,eax:3000:60@4.2.1,lk:all:0,eax:all:512@17";
  const Schedule schedule = parse_schedule(text);
  EXPECT_EQ(schedule[0], (Pass{PassSolver::kLinKernighan, 8000, 1000, 256}));
  EXPECT_EQ(schedule[1], (Pass{PassSolver::kEax, 3000, 60, 1, {4, 2, 1}}));
  EXPECT_TRUE(schedule[3].is_whole());
  EXPECT_EQ(to_string(schedule), text);
  EXPECT_EQ(parse_schedule(" lk:all:0 , eax:all:8 ").size(), 2);
}

TEST(Schedule, RefusesWhatIsNoPass) {
  for (const char* text : {"3000:60", "opt:3000:60", "eax:3000:1", "lk:2:0", "lk:all:5/2", "lk:100:-1",
                           "lk:100:1/0", "hk:100:1", "lk:100:1@", "lk:100:1@x", "lk:100:1,,lk:100:1"}) {
    EXPECT_THROW(parse_schedule(text), InputError) << text;
  }
}

TEST(Partition, GivesEveryEdgeButTheLastToOneRegionOfAboutTheSize) {
  const Instance instance = example(Kind::kInteger, 6000, 1);
  const TourSpec spec(instance);
  const Graph whole{spec.metric(), instance.size};
  const Partition partition = partition_by_cells(whole, RegionsRun(spec, "lk:500:0").solve(), 500, 1,
                                                 Random({1}, 0, Purpose::kSampling), 2);
  ASSERT_EQ(partition.regions(), 12);
  int position = 0;
  for (const Partition::Path& path : partition.paths())
    EXPECT_EQ(std::exchange(position, path.last), path.first);
  EXPECT_EQ(position, instance.size - 1);
  for (int region = 0; region < partition.regions(); ++region)
    EXPECT_NEAR(partition.path_offsets(region).back(), 530, 150);
}

TEST(Partition, ACoarseOneFreesTheLongestEdges) {
  const Instance instance = example(Kind::kReal, 4000, 1);
  const TourSpec spec(instance);
  const Graph whole{spec.metric(), instance.size};
  const Partition partition =
      partition_by_cells(whole, random_tour(4000, 1), 100, 10, Random({1}, 0, Purpose::kSampling), 1);
  std::vector<Cost> free;
  std::vector<Cost> all;
  const auto length_at = [&](int at) {
    return whole.metric(partition.cycle()[at], partition.cycle()[at + 1]);
  };
  for (int at = 0; at + 1 < instance.size; ++at) all.push_back(length_at(at));
  for (const Partition::Path& path : partition.paths()) {
    for (int at = path.first; at < path.last; ++at) free.push_back(length_at(at));
  }
  std::ranges::sort(all, std::greater());
  std::ranges::sort(free, std::greater());
  all.resize(399);
  EXPECT_EQ(free, all);
}

// A random tour crosses the borders all the time, so nearly every pair of regions makes subtours.
TEST(Join, LeavesOneTourThatIsNoLonger) {
  int shortened = 0;
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Instance instance = example(kKinds[seed % 10], 100 + 7 * seed, seed);
    const TourSpec spec(instance);
    const Graph whole{spec.metric(), instance.size};
    Cycle cycle = random_tour(instance.size, seed);
    for (int pass = 0; pass < 4; ++pass) {
      const Partition partition =
          partition_by_cells(whole, cycle, 16 + seed, 1, Random({1}, pass, Purpose::kSampling), 1);
      std::vector<RegionTour> tours(partition.regions());
      for (int index = 0; index < partition.regions(); ++index) {
        if (partition.path_offsets(index).back() < Region::kMinCities) continue;
        const Region region(whole, partition, index, kCandidateGroup, 1);
        ChainedSearch search({region.graph()}, region.order());
        search.descend_from_all();
        tours[index] = region.solution(search.order(), 1);
        ASSERT_TRUE(fits_partition(tours[index], partition));
      }
      const Cost before = cost_of(whole.metric, cycle);
      cycle = join_regions(partition, tours, 2);
      ASSERT_TRUE(is_permutation(cycle.data(), instance.size));
      ASSERT_LE(cost_of(whole.metric, cycle), before);
      shortened += int{cost_of(whole.metric, cycle) < before};
    }
  }
  EXPECT_GT(shortened, 200);
}

TEST(Regions, EveryPassKeepsAValidTourOfTheReportedLengthThatIsNoLonger) {
  for (int variant = 0; variant < 4 * std::ssize(kKinds); ++variant) {
    SCOPED_TRACE(variant);
    Instance instance = example(kKinds[variant / 4], 9 + variant * 53 % 300, variant);
    const TourSpec spec = spec_for(instance, variant);
    RegionsRun run(spec, instance.norm == Norm::kMatrix ? kWholePasses : kMixedPasses);
    Cost previous = kForbidden;
    do {
      const Tour tour = run.tour();
      ASSERT_TRUE(is_permutation(tour.data(), instance.size));
      ASSERT_EQ(spec.violation_in(tour), std::nullopt);
      const Cost length = run.regions.status().front().best;
      ASSERT_EQ(length, route_cost(spec, tour));
      ASSERT_LE(length, std::exchange(previous, length));
    } while (run.step());
  }
}

// More cities than one cell of the first tour holds.
TEST(Regions, TheFirstTourKeepsConstraintsAcrossCellsAndHasNoLongEdge) {
  for (int variant = 0; variant < 4; ++variant) {
    SCOPED_TRACE(variant);
    Instance instance = example(Kind::kReal, 20'000, variant);
    const TourSpec spec = spec_for(instance, variant);
    RegionsRun run(spec, "lk:8000:1000/256,lk:8000:500/64,lk:8000:200/16,lk:8000:0");
    ASSERT_EQ(spec.violation_in(run.tour()), std::nullopt);
    const Tour tour = run.solve();
    const Cost mean = route_cost(spec, tour) / instance.size;
    int long_edges = 0;
    for (int at = 1; at < instance.size; ++at)
      long_edges += int{spec.metric()(tour[at - 1], tour[at]) > 20 * mean};
    EXPECT_LE(long_edges, std::ssize(instance.fixed_edges));
  }
}

TEST(Regions, ImprovesAGivenTourThatBeatsItsFirst) {
  const Instance instance = example(Kind::kInteger, 1500, 1);
  const TourSpec spec(instance);
  const Tour given = RegionsRun(spec, "lk:300:0").solve();
  RegionsRun run(spec, "lk:300:200", on_cpu(), given);
  EXPECT_EQ(run.tour(), given);
  EXPECT_LT(route_cost(spec, run.solve()), route_cost(spec, given));
}

TEST(Regions, TheTourDoesNotDependOnTheThreads) {
  const Instance instance = example(Kind::kInteger, 900, 2);
  const TourSpec spec(instance, true);
  EXPECT_EQ(RegionsRun(spec, kMixedPasses, on_cpu(3)).solve(), RegionsRun(spec, kMixedPasses).solve());
}

TEST(GpuRegions, FindTheTourOfTheCpu) {
  SKIP_WITHOUT_GPU();
  for (int variant = 0; variant < 40; variant += 3) {
    SCOPED_TRACE(variant);
    Instance instance = example(kKinds[variant / 4], 700 + variant, variant);
    const TourSpec spec = spec_for(instance, variant);
    const char* const passes = "lk:200:0,eax:100:12/3,eax:250:40";
    EXPECT_EQ(RegionsRun(spec, passes, on_gpus({0})).solve(), RegionsRun(spec, passes).solve());
  }
}

TEST(Regions, APassThatIsCutShortChangesOnlyWhatItsTextSays) {
  const Instance instance = example(Kind::kInteger, 1000, 3);
  const TourSpec spec(instance);
  const Cost none = route_cost(spec, RegionsRun(spec, "lk:100:0@0").solve());
  const Cost some = route_cost(spec, RegionsRun(spec, "lk:100:0@2.3.1").solve());
  EXPECT_EQ(none, route_cost(spec, RegionsRun(spec, "lk:100:0").tour()));
  EXPECT_LT(some, none);
  EXPECT_LT(route_cost(spec, RegionsRun(spec, "lk:100:0").solve()), some);
}

TEST(Regions, AStopAtAnyMomentIsRepeatedByItsScheduleAndContinuedByItsCheckpoint) {
  const Instance instance = example(Kind::kInteger, 1200, 4);
  const TourSpec spec(instance);
  for (const char* schedule : {"eax:100:24", "eax:all:10", "lk:all:1000", "hk:all:1000"}) {
    SCOPED_TRACE(schedule);
    RegionsRun stopped(spec, schedule);
    while (stopped.regions.advance(1, 0) == Advance::kNone) {
    }
    const Bytes saved = stopped.regions.save(0);
    stopped.regions.cut_short();
    EXPECT_EQ(RegionsRun(spec, to_string(stopped.made)).solve(), stopped.tour());

    RegionsRun resumed(spec, schedule, on_cpu(2));
    resumed.regions.load(0, saved);
    EXPECT_EQ(resumed.solve(), RegionsRun(spec, schedule).solve());
  }
}

TEST(Regions, GivesUpAPlannedPopulationOnlyIfItsFirstGenerationsAreTooSlow) {
  const Instance instance = example(Kind::kInteger, 120, 4);
  const TourSpec spec(instance);
  // The first pass of EAX, if the budget runs out after so many of its generations.
  const auto first_evolution = [&](int generations) {
    constexpr double kBudget = 1e6;
    Communicator alone;
    Timing timing;
    const Placement placement = on_cpu();
    Schedule made;
    Regions regions({alone, placement, 7, timing}, spec,
                    {.goal = {kBudget}, .on_pass = [&](const Schedule& passes) { made = passes; }});
    regions.initialise([] { return false; });
    while (made.empty() || !made.back().is_evolution()) {
      Advance advanced = Advance::kNone;
      for (int steps = 0; advanced != Advance::kComplete; steps += int{advanced == Advance::kPartial})
        advanced = regions.advance(1, steps > generations ? kBudget : 0);
    }
    return made.back();
  };
  EXPECT_EQ(first_evolution(1000), (Pass{PassSolver::kEax, Pass::kWholeTour, 512}));
  EXPECT_EQ(first_evolution(0), (Pass{PassSolver::kEax, Pass::kWholeTour, 512, 1, {5}}));
  EXPECT_EQ(first_evolution(5), first_evolution(1000));
}

TEST(Regions, SkipsWhereThePopulationHasFailed) {
  const Instance instance = example(Kind::kInteger, 60, 5);
  const TourSpec spec(instance);
  RegionsRun run(spec, "eax:all:64,eax:60:8,eax:60:8,eax:60:16");
  std::vector<bool> worked;
  while (run.step()) worked.push_back(run.regions.status().front().evaluations > 0);
  EXPECT_EQ(worked, std::vector({true, true, false, true}));
}

// Random one-way distances are far from any city's nearest being its best.
TEST(Regions, PenaltiesLeadTheDescentToAShorterTour) {
  for (int seed = 0; seed < 3; ++seed) {
    const Instance instance = example(Kind::kOneWay, 300, seed);
    const TourSpec spec(instance);
    EXPECT_LT(route_cost(spec, RegionsRun(spec, "hk:all:0").solve()),
              route_cost(spec, RegionsRun(spec, "lk:all:0").solve()));
  }
}

TEST(Regions, APassOverTheWholeTourShowsItsGainsAtOnce) {
  const Instance instance = example(Kind::kOneWay, 200, 1);
  const TourSpec spec(instance, true);
  RegionsRun run(spec, "lk:all:100000");
  const Cost first = run.regions.status().front().best;
  ASSERT_EQ(run.regions.advance(1, 0), Advance::kPartial);
  EXPECT_LT(run.regions.status().front().best, first);
  EXPECT_EQ(route_cost(spec, run.tour()), run.regions.status().front().best);

  RegionsRun resumed(spec, "lk:all:100000");
  resumed.regions.load(0, run.regions.save(0));
  EXPECT_EQ(resumed.tour(), run.tour());
}

// The kicks' walks once ended at the dummy city, and gained nothing.
TEST(Regions, KicksGainAsMuchOnAnOpenRouteAsOnAClosedOne) {
  const Instance instance = example(Kind::kInteger, 1500, 1);
  const auto gain = [&](const TourSpec& spec) {
    return route_cost(spec, RegionsRun(spec, "lk:all:0").solve()) -
           route_cost(spec, RegionsRun(spec, "lk:all:0,lk:all:500").solve());
  };
  EXPECT_GT(2 * gain(TourSpec(instance, true)), gain(TourSpec(instance)));
}

TEST(Regions, RefusesACheckpointOfAnotherProblem) {
  const Instance small = example(Kind::kInteger, 50, 1);
  const Instance large = example(Kind::kInteger, 60, 1);
  const TourSpec small_spec(small);
  const TourSpec large_spec(large);
  const Bytes saved = RegionsRun(small_spec, "lk:all:0").regions.save(0);
  EXPECT_THROW(RegionsRun(large_spec, "lk:all:0").regions.load(0, saved), RunError);
}

}  // namespace
}  // namespace Atoll::tsp
