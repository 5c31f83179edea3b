#include "tests/common/testing.hpp"
// After GoogleTest, which it needs.
#include <rapidcheck/gtest.h>

#include "tests/vrp/days.hpp"
#include "vrp/api.hpp"
#include "vrp/rich/audit.hpp"
#include "vrp/rich/checks.hpp"
#include "vrp/rich/trials.hpp"

namespace Atoll::vrp::days {
namespace {

Options brief_search(Objective objective = Objective::kCost) {
  Options options;
  options.device = DeviceKind::kCpu;
  options.threads = 1;
  options.vrp = {.objective = objective,
                 .members = 2,
                 .trials = 3,
                 .width = 3,
                 .rounds = 15,
                 .temperature = 1,
                 .cooling = 6};
  return options;
}

// Prizes go only with the cost.
Objective objective_for(unsigned seed, const Day& day) {
  const bool has_prizes =
      std::ranges::any_of(day.stops, [](const Day::Stop& stop) { return stop.prize.has_value(); });
  return has_prizes ? Objective::kCost : static_cast<Objective>(seed % 3);
}

unsigned any_seed() {
  return *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<unsigned>()));
}

RC_GTEST_PROP(Days, FewStopsEqualBruteForce, ()) {
  const unsigned seed = any_seed();
  // The larger days take far longer, and are rarer.
  const int stops = 2 + static_cast<int>(std::min(seed / 3 % 6, seed / 18 % 6));
  const Day day = DayMaker(seed).make(stops, 3);
  const DayResult result = solve(day, brief_search(objective_for(seed, day)));
  const std::optional<Score> score = judge(day, objective_for(seed, day), result.routes);
  RC_ASSERT(score.has_value());
  RC_ASSERT(score.value() == brute_force(day, objective_for(seed, day), stops));
  RC_ASSERT(result.cost == score.value()[3]);
}

RC_GTEST_PROP(Days, EveryPlanKeepsEveryRule, ()) {
  const unsigned seed = any_seed();
  const Day day = DayMaker(seed).make(8 + static_cast<int>(seed / 3 % 30), 10);
  const DayResult result = solve(day, brief_search(objective_for(seed, day)));
  const std::optional<Score> score = judge(day, objective_for(seed, day), result.routes);
  RC_ASSERT(score.has_value());
  RC_ASSERT(result.cost == score.value()[3]);
}

RC_GTEST_PROP(Days, TheSearchAndTheCheckAgreeWithTheJudgeOnAnyRoute, ()) {
  const unsigned seed = any_seed();
  const Day made = DayMaker(seed).make(6, 3);
  const Day day = rich::checked_day(made);
  const rich::Timetabler timetabler(day);
  const rich::Prepared prepared(timetabler, Objective::kCost, {}, 1);
  rich::RouteTester admits(prepared);
  std::mt19937 engine(seed);
  for (int turn = 0; turn < 30; ++turn) {
    Route route(day.stops.size());
    std::iota(route.begin(), route.end(), 0);
    std::shuffle(route.begin(), route.end(), engine);
    route.resize(1 + engine() % 5);
    const auto vehicle = static_cast<int>(engine() % day.vehicles.size());
    const bool is_feasible = RouteJudge(made, vehicle, route).is_feasible();
    RC_ASSERT(admits(vehicle, route) == is_feasible);
    RC_ASSERT(timetabler(vehicle, route).violations.empty() == is_feasible);
  }
}

// From no routes, where solve() would try all. It cannot put in orders that are feasible only together.
TEST(Days, AnnealingAloneFindsNearlyAllOptima) {
  constexpr int kDays = 100;
  int optimal = 0;
  for (unsigned seed = 0; seed < kDays; ++seed) {
    const Day made = DayMaker(seed).make(5, 2);
    const Day day = rich::checked_day(made);
    const rich::Timetabler timetabler(day);
    const rich::Prepared prepared(timetabler, Objective::kCost, {}, 1);
    rich::Solution solution(prepared, {});
    rich::TrialRunner runner(prepared, {});
    rich::Generation generation;
    for (int index = 0; index < 30; ++index) {
      generation.begin(prepared, std::span(&solution, 1), {{seed, 0, index}, 0, {60, 1, 3, 1, true}}, 1);
      runner.run_some(generation, {0, generation.trials()});
      generation.join(1);
    }
    optimal +=
        judge(made, Objective::kCost, solution.routes).value() == brute_force(made, Objective::kCost, 5) ? 1
                                                                                                         : 0;
  }
  EXPECT_GE(optimal, 92);
}

RC_GTEST_PROP(Days, LockedStopsKeepTheirVehiclesAndTheirOrder, ()) {
  const unsigned seed = any_seed();
  Day day = DayMaker(seed).make(4 + static_cast<int>(seed % 20), 6);
  Options options = brief_search();
  const Routes earlier = solve(day, options).routes;
  for (const Route& route : earlier) {
    for (const int stop : route)
      day.stops[stop].is_locked = day.stops[stop].kind == Day::Kind::kJob && stop % 2 == 0;
  }
  for (Day::Vehicle& vehicle : day.vehicles)
    vehicle.costs.per_travel_time = 1 + (seed >> (&vehicle - day.vehicles.data())) % 4;
  options.vrp.initial = earlier;
  const Routes later = solve(day, options).routes;
  const auto only_locked = [&](Routes routes) {
    for (Route& route : routes) std::erase_if(route, [&](int stop) { return !day.stops[stop].is_locked; });
    return routes;
  };
  RC_ASSERT(only_locked(later) == only_locked(earlier));
  RC_ASSERT(judge(day, Objective::kCost, later).value() <= judge(day, Objective::kCost, earlier).value());
}

Day day_on_a_line(const std::vector<double>& xs) {
  std::vector<geo::Point> points{{0, 0}};
  Day day;
  for (const double x : xs) {
    day.stops.push_back({.place = static_cast<int>(points.size())});
    points.push_back({x, 0});
  }
  day.profiles = {{{std::make_shared<const geo::Places>(geo::places_from_points(points))}}};
  day.vehicles = {{.start = 0, .end = 0}};
  return day;
}

TEST(Days, EachOrderThatIsLeftOutHasItsReason) {
  Day day = day_on_a_line({1, 2, 3, 60, 4, 5, -40, 40, 6});
  day.dimensions = 1;
  day.vehicles[0].capacity = {10};
  day.vehicles[0].shift = {0, 100};
  day.stops[0].skills = {7};
  day.stops[1].delivery = {11};
  day.stops[2].windows = {{0, 2}};
  day.stops[4].delivery = day.stops[5].delivery = {6};
  day.stops[4].priority = day.stops[7].priority = 1;
  day.stops[8].prize = 0;
  day.stops[8].work.service = 50;
  std::map<int, Reason> reasons;
  for (const LeftOut& order : solve(day, brief_search()).left_out) reasons[order.stop] = order.reason;
  EXPECT_EQ(reasons, (std::map<int, Reason>{{0, Reason::kSkills},
                                            {1, Reason::kCapacity},
                                            {2, Reason::kWindow},
                                            {3, Reason::kLimits},
                                            {5, Reason::kNoRoom},
                                            {6, Reason::kNoTime},
                                            {8, Reason::kPrize}}));
  day.must_serve_all = true;
  EXPECT_REFUSED(solve(day, brief_search(Objective::kVehicles)), "would serve no stop for its prize");
  EXPECT_REFUSED(solve(day, brief_search()), "stop 0 cannot be served: no vehicle has the skills");
}

TEST(Days, TimestampsBesideEarlyTimesLoseNoPrecision) {
  constexpr double kNoon = 1.8e9;
  Day day = day_on_a_line({1.25, 2.5, 9});
  day.stops[2].windows = {{9, 9}};
  day.stops[0].windows = {{kNoon + 1.25, kNoon + 1.25}};
  day.stops[1].windows = {{kNoon, kNoon}};
  EXPECT_EQ(solve(day, brief_search()).routes, (Routes{{2, 1, 0}}));
}

TEST(Days, BalanceShortensTheLongestRoute) {
  Instance instance{geo::places_from_points({{0, 0}, {3, 4}, {-3, 4}}), std::vector<Stop>(3), kUnlimited, 2};
  EXPECT_EQ(solve(instance, brief_search()).cost, 16);
  EXPECT_EQ(solve(instance, brief_search(Objective::kBalance)).cost, 20);
  instance.vehicles.reset();
  EXPECT_REFUSED(solve(instance, brief_search(Objective::kBalance)), "balance needs the number of vehicles");
}

TEST(Days, ALongRouteIsUncrossed) {
  constexpr int kSide = 60;
  std::vector<geo::Point> points{{0, 0}};
  for (int step = 1; step < 2 * kSide; ++step)
    points.push_back({step < kSide ? step : 2.0 * kSide - 1 - step, step < kSide ? 0.0 : 1.0});
  Day day = day_on_a_line(std::vector<double>(points.size() - 1));
  day.profiles = {{{std::make_shared<const geo::Places>(geo::places_from_points(points))}}};
  Route crossed(day.stops.size());
  std::iota(crossed.begin(), crossed.end(), 0);
  std::reverse(crossed.begin() + kSide / 2, crossed.end() - kSide / 2 - 1);
  Options options = brief_search();
  options.vrp.initial = {crossed};
  options.vrp.temperature = 0;
  options.vrp.rounds = 200;
  EXPECT_EQ(solve(day, options).cost, 2 * kSide);
}

TEST(Days, AMalformedDayIsRefused) {
  const auto solve_with = [](const std::function<void(Day&)>& change) {
    Day day = day_on_a_line({1, 2});
    change(day);
    solve(day, brief_search());
  };
  EXPECT_REFUSED(solve(day_on_a_line({1e80})), "lies too far out");
  EXPECT_REFUSED(solve_with([](Day& day) { day.stops[1].place = 3; }), "stop 1 is at place 3");
  EXPECT_REFUSED(solve_with([](Day& day) { day.stops[1].kind = Day::Kind::kPickup; }),
                 "the next stop is not its delivery");
  EXPECT_REFUSED(solve_with([](Day& day) { day.stops[0].work.service = NAN; }), "a service time of nan");
  EXPECT_REFUSED(solve_with([](Day& day) { day.stops[0].delivery = {1}; }), "where loads have 0");
  EXPECT_REFUSED(solve_with([](Day& day) { day.stops[0].is_locked = true; }), "is on no earlier route");
  EXPECT_REFUSED(solve_with([](Day& day) { day.vehicles[0].max_distance = 5; }),
                 "there are only travel times");
  EXPECT_REFUSED(solve_with([](Day& day) { day.vehicles[0].breaks.resize(5); }),
                 "has 5 breaks, and may have 4");
  EXPECT_REFUSED(solve_with([](Day& day) { day.stops.resize(Day::kMaxStops + 1); }), "a day may have 10000");
}

TEST(DaysOnGpu, RoutesEqualTheCpus) {
  SKIP_WITHOUT_GPU();
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Day day = DayMaker(seed).make(seed % 10 == 0 ? 300 : 10 + static_cast<int>(seed), 30);
    Options options = brief_search(objective_for(seed, day));
    // Past 16, the warps take turns.
    options.vrp.width = 1 + static_cast<int>(seed * 7 % 32);
    const Routes on_cpu = solve(day, options).routes;
    options.device = DeviceKind::kGpu;
    ASSERT_EQ(solve(day, options).routes, on_cpu) << seed;
  }
}

TEST(DaysOnGpu, RoutesTooLongForSharedMemoryEqualTheCpus) {
  SKIP_WITHOUT_GPU();
  std::vector<double> xs(2500);
  for (std::size_t index = 0; index < xs.size(); ++index)
    xs[index] = static_cast<double>(index * index % 2503);
  const Day day = day_on_a_line(xs);
  Options options = brief_search();
  options.vrp.initial = Routes(1, Route(xs.size()));
  std::iota(options.vrp.initial->front().begin(), options.vrp.initial->front().end(), 0);
  const Routes on_cpu = solve(day, options).routes;
  options.device = DeviceKind::kGpu;
  EXPECT_EQ(solve(day, options).routes, on_cpu);
  EXPECT_NE(on_cpu, options.vrp.initial);
}

}  // namespace
}  // namespace Atoll::vrp::days
