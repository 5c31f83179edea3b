#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "tests/common/testing.hpp"
#include "vrp/api.hpp"
#include "vrp/crossover.hpp"
#include "vrp/groups.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/partition.hpp"
#include "vrp/savings.hpp"
#include "vrp/split.hpp"
#include "vrp/trials.hpp"

namespace Atoll::vrp {
namespace {

struct Kind {
  bool is_timed;
  bool is_one_way;  // and then without the triangle inequality
};

Instance random_instance(int customers, Kind kind, double capacity, unsigned seed) {
  std::mt19937 random(seed);
  const auto draw = [&](unsigned bound) { return static_cast<double>(random() % bound); };
  const int size = customers + 1;
  std::vector<geo::Point> points(size);
  for (geo::Point& point : points) point = {draw(100), draw(100)};
  std::vector<double> matrix(kind.is_one_way ? std::size_t(size) * size : 0);
  for (double& leg : matrix) leg = 1 + draw(100);

  Instance instance{kind.is_one_way ? geo::places_from_matrix(size, matrix) : geo::places_from_points(points),
                    std::vector<Stop>(size), capacity};
  const auto day = static_cast<unsigned>(10 * capacity);
  for (Stop& stop : std::span(instance.stops).subspan(1)) {
    stop.demand = 1 + draw(9);
    if (kind.is_timed) stop = {stop.demand, draw(day), 0, draw(10)};
    if (kind.is_timed) stop.closes = stop.opens + 150 + draw(day / 2);
  }
  return instance;
}

Options on_one_thread() {
  Options options;
  options.device = DeviceKind::kCpu;
  options.threads = 1;
  return options;
}

Routes solved(const Instance& instance, const Options& options) {
  return Atoll::solve(instance, options).routes;
}

// The least cost for each number of routes, from the best order of every subset.
std::vector<double> brute_force(const Instance& instance, const Legs& legs) {
  const int customers = instance.places.size - 1;
  const unsigned all = (1U << customers) - 1;
  std::vector<double> one_route(all + 1, kUnlimited);
  for (unsigned subset = 1; subset <= all; ++subset) {
    Route route;
    for (unsigned rest = subset; rest != 0; rest &= rest - 1) route.push_back(lowest_set_bit(rest) + 1);
    do {
      const double cost = cost_of(legs, {route});
      if (cost < one_route[subset] && route_violations(instance, legs, route).empty())
        one_route[subset] = cost;
    } while (std::ranges::next_permutation(route).found);
  }
  std::vector<double> by_vehicles{kUnlimited};
  for (std::vector<double> least = one_route; std::ssize(by_vehicles) <= customers;) {
    by_vehicles.push_back(least[all]);
    std::vector<double> with_another(all + 1, kUnlimited);
    for (unsigned set = 1; set <= all; ++set) {
      for (unsigned subset = set; subset != 0; subset = (subset - 1) & set)
        with_another[set] = std::min(with_another[set], one_route[subset] + least[set ^ subset]);
    }
    least = with_another;
  }
  return by_vehicles;
}

std::vector<Region> regions_of(Partition& partition) {
  std::vector<Region> regions(partition.regions());
  partition.describe(0, regions, 1);
  return regions;
}

using Outcomes = std::vector<std::optional<Outcome>>;

Outcomes anneal_all(const Prepared& prepared, const std::vector<Region>& regions,
                    const Annealing& annealing) {
  std::vector<LegTable> tables(2);
  Outcomes outcomes;
  for (const Region& region : regions) {
    const auto seed = static_cast<std::uint32_t>(outcomes.size());
    anneal_on_cpu(prepared.model(), region, tables.data(), false, {0, seed, annealing},
                  outcomes.emplace_back().emplace());
  }
  return outcomes;
}

class EveryKind : public testing::TestWithParam<Kind> {};

INSTANTIATE_TEST_SUITE_P(Routing, EveryKind,
                         testing::Values(Kind{false, false}, Kind{true, false}, Kind{false, true},
                                         Kind{true, true}),
                         [](const auto& each) {
                           return std::string(each.param.is_timed ? "Timed" : "Untimed") +
                                  (each.param.is_one_way ? "OneWay" : "Planar");
                         });

TEST_P(EveryKind, UpToEightCustomersEqualBruteForce) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    const Instance instance = random_instance(static_cast<int>(seed % 8) + 1, GetParam(), 12 + seed, seed);
    const Legs legs = legs_of(instance, {});
    const std::vector<double> least = brute_force(instance, legs);
    Options options = on_one_thread();
    EXPECT_NEAR(cost_of(legs, solved(instance, options)), std::ranges::min(least), 1e-6) << seed;

    options.vrp.objective = Objective::kVehicles;
    const auto fewest = std::ranges::find_if(least, [](double cost) { return cost < kUnlimited; });
    const Routes routes = solved(instance, options);
    EXPECT_EQ(std::ssize(routes), fewest - least.begin()) << seed;
    EXPECT_NEAR(cost_of(legs, routes), *fewest, 1e-6) << seed;
  }
}

// The customers are too many to try all routes. They lie on rays from the depot, each of which fills a
// vehicle, and start out on routes that go from ray to ray.
TEST(Routing, TheSearchFindsAnOptimumThatIsKnown) {
  constexpr int kRays = 12;
  constexpr int kOnARay = 30;
  std::vector<geo::Point> points{{0, 0}};
  Options options = on_one_thread();
  Routes& initial = options.vrp.initial.emplace(kRays);
  for (int customer = 0; customer < kRays * kOnARay; ++customer) {
    const double angle = 2 * std::numbers::pi * (customer % kRays) / kRays;
    const int radius = 100 + customer / kRays;
    points.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    initial[customer / kOnARay].push_back(customer + 1);
  }
  Instance instance{geo::places_from_points(points), std::vector<Stop>(points.size(), {.demand = 1}),
                    kOnARay};
  instance.stops[kDepot] = {};
  options.vrp.rounds = 500;
  options.vrp.cooling = 60;
  EXPECT_NEAR(Atoll::solve(instance, options).cost, 2 * kRays * (99 + kOnARay), 1e-6);
}

// A hot search changes every region as far as its limits allow. The capacities give many short routes, routes
// that are contracted, and ones that are cut into pieces.
TEST_P(EveryKind, RegionsJoinIntoASolutionWhoseCostChangesByTheirs) {
  for (const double capacity : {10, 80, 400, 4000}) {
    const Instance instance = random_instance(700, GetParam(), capacity, 1);
    VrpOptions options;
    const Prepared prepared(instance, options);
    Solution solution = first_solution(prepared, 1);
    for (const int width : {1, 5, 32}) {
      Partition partition(prepared, solution, {prepared.vehicles()}, Random({}, width, Purpose::kSampling),
                          1);
      const std::vector<Region> regions = regions_of(partition);
      const Outcomes outcomes = anneal_all(prepared, regions, {200 / width, width, 20});
      Cost expected = solution.cost;
      for (const std::optional<Outcome>& outcome : outcomes) expected += outcome.value().change;
      ASSERT_NE(expected, solution.cost);
      solution = Solution(partition.join(regions, outcomes, 1), prepared.legs());
      ASSERT_EQ(solution.cost, expected) << capacity;
      ASSERT_THAT(violations(instance, prepared.legs(), solution.routes), testing::IsEmpty()) << capacity;
    }
  }
}

// With no vehicle to spare, some of each region's routes have to be emptied.
TEST_P(EveryKind, AttemptsNeverMakeASolutionWorseOrExceedItsFleet) {
  const Instance instance = random_instance(400, GetParam(), 50, 3);
  VrpOptions options;
  const Prepared prepared(instance, options);
  const Solution first = first_solution(prepared, 1);
  Options brief = on_one_thread();
  brief.vrp = {.members = 1, .rounds = 500, .cooling = 10};
  const Solution donor(solved(instance, brief), prepared.legs());
  for (const int fleet : {first.vehicles(), prepared.vehicles()}) {
    Solution solution = first;
    for (int generation = 0; generation < 6; ++generation) {
      Partition partition(prepared, solution, {fleet, 1, 0.3, &donor},
                          Random({}, generation, Purpose::kSampling), 1);
      const std::vector<Region> regions = regions_of(partition);
      const Outcomes outcomes =
          anneal_all(prepared, regions, {.rounds = 300, .width = 1, .keeps_best = true});
      Solution next(partition.join(regions, outcomes, 1), prepared.legs());
      ASSERT_LE(next.cost, solution.cost);
      ASSERT_LE(next.vehicles(), fleet);
      ASSERT_THAT(violations(instance, prepared.legs(), next.routes), testing::IsEmpty());
      solution = std::move(next);
    }
    EXPECT_LT(solution.cost, first.cost);
  }
}

TEST(Routing, ASplitIsTheCheapestWayToCutAnOrder) {
  constexpr int kCustomers = 12;
  Route order(kCustomers);
  std::iota(order.begin(), order.end(), 1);
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Instance instance = random_instance(kCustomers, {false, seed % 2 == 1}, 9 + 4 * seed, seed);
    VrpOptions options;
    const Prepared prepared(instance, options);
    double least = kUnlimited;
    for (unsigned cuts = 1; cuts < 1U << kCustomers; cuts += 2) {
      Routes routes;
      for (const int customer : order) {
        if ((cuts >> (customer - 1) & 1) != 0) routes.emplace_back();
        routes.back().push_back(customer);
      }
      if (std::ranges::all_of(routes, [&](const Route& route) { return prepared.admits(route); }))
        least = std::min(least, cost_of(prepared.legs(), routes));
    }
    const Routes found = split(prepared, order);
    EXPECT_THAT(violations(instance, prepared.legs(), found), testing::IsEmpty());
    EXPECT_NEAR(cost_of(prepared.legs(), found), least, 1e-2) << seed;
  }
}

TEST(Routing, TheFirstRoutesToADistantTownAreNearlyFull) {
  Instance instance = random_instance(2000, {false, false}, 400, 4);
  instance.places.points[kDepot] = {1e4, 0};
  VrpOptions options;
  const Prepared prepared(instance, options);
  EXPECT_LE(first_solution(prepared, 1).vehicles(), prepared.fewest_vehicles() + 1);
}

TEST(Routing, AGraftAddsRoutesOfTheDonorAndTakesTheirCustomersFromTheOthers) {
  const Instance instance{geo::places_from_points({{0, 0}, {10, 0}, {20, 0}, {0, 10}, {0, 20}, {-10, 0}}),
                          std::vector<Stop>(6)};
  VrpOptions options;
  const Prepared prepared(instance, options);
  const Routes own{{1, 3}, {2, 4}};
  const std::vector<Piece> pieces{whole_route(prepared, own[0]), whole_route(prepared, own[1])};

  // The donor's second route lies too far outside the pieces.
  const Solution donor({{1, 2}, {3, 5, 4}}, prepared.legs());
  const Graft graft = Donor(prepared, donor).graft(pieces, 2, Draws(1)).value();
  EXPECT_EQ(graft.added, (Routes{{1, 2}}));
  EXPECT_EQ(graft.remains, (Routes{{3}, {4}}));
  EXPECT_NEAR(static_cast<double>(graft.change) / prepared.legs().scale, 100 - 60 - 30 * std::numbers::sqrt2,
              1e-3);

  const Solution twin({{3, 1}, {2, 4}, {5}}, prepared.legs());
  EXPECT_FALSE(Donor(prepared, twin).graft(pieces, 2, Draws(1)).has_value());
}

TEST_P(EveryKind, AGpuGivesTheSameRoutes) {
  SKIP_WITHOUT_GPU();
  for (const auto& [capacity, width] : {std::pair(30, 1), {30, 32}, {400, 6}, {4000, 8}}) {
    const Instance instance = random_instance(400, GetParam(), capacity, 2);
    Options options = on_one_thread();
    options.vrp = {.objective = Objective::kVehicles,
                   .members = 4,
                   .trials = 16,
                   .width = width,
                   .rounds = 128 / width,
                   .temperature = 1,
                   .breeding = 0.4,
                   .cooling = 6};
    const Routes on_cpu = solved(instance, options);
    options.device = DeviceKind::kGpu;
    EXPECT_EQ(solved(instance, options), on_cpu);
    options.gpus = {0, 0};
    EXPECT_EQ(solved(instance, options), on_cpu);
  }
}

std::vector<Instance> mixed_batch() {
  std::vector<Instance> batch;
  for (unsigned seed = 0; seed < 8; ++seed)
    batch.push_back(random_instance(seed == 0 ? 300 : 5 * static_cast<int>(seed),
                                    {seed % 2 == 1, seed % 4 >= 2}, 30, seed));
  return batch;
}

Options brief_schedule() {
  Options options = on_one_thread();
  options.vrp = {
      .members = 4, .trials = 8, .width = 4, .rounds = 20, .temperature = 1, .breeding = 0.4, .cooling = 6};
  return options;
}

TEST(RoutingBatch, EachPlanIsThatOfASingleRun) {
  const std::vector<Instance> batch = mixed_batch();
  Options options = brief_schedule();
  options.threads = 2;
  const VrpBatchResult result = Atoll::solve(batch, options);
  for (std::size_t index = 0; index < batch.size(); ++index) {
    const VrpResult alone = Atoll::solve(batch[index], brief_schedule());
    EXPECT_EQ(result.plans[index].routes, alone.routes) << index;
    EXPECT_EQ(result.plans[index].cost, alone.cost) << index;
  }
}

TEST(RoutingBatch, AGpuGivesTheSamePlans) {
  SKIP_WITHOUT_GPU();
  Options options = brief_schedule();
  const VrpBatchResult on_cpu = Atoll::solve(mixed_batch(), options);
  options.device = DeviceKind::kGpu;
  EXPECT_EQ(Atoll::solve(mixed_batch(), options).run.population_hash, on_cpu.run.population_hash);
}

TEST(RoutingBatch, AnInstanceWithoutASolutionCostsInfinity) {
  const Instance roomy{geo::places_from_points({{0, 0}, {1, 0}, {2, 0}, {3, 0}}), {{}, {6}, {6}, {6}}, 10};
  Instance tight = roomy;
  tight.vehicles = 2;
  const VrpBatchResult result = Atoll::solve(std::vector{tight, roomy}, on_one_thread());
  EXPECT_THAT(result.plans[0].routes, testing::IsEmpty());
  EXPECT_EQ(result.plans[0].cost, kUnlimited);
  EXPECT_EQ(result.plans[1].cost, 12);
  EXPECT_THROW(Atoll::solve(tight, on_one_thread()), RunError);
}

TEST(Routing, AMissingRoadIsNotTaken) {
  constexpr double kNone = kUnlimited;
  const Instance instance{
      geo::places_from_matrix(4, {0, 5, 5, 5, 5, 0, kNone, 1, 5, kNone, 0, kNone, 5, 2, kNone, 0}),
      std::vector<Stop>(4)};
  EXPECT_EQ(Atoll::solve(instance, on_one_thread()).cost, 21);
}

TEST(Routing, AChildTakesEachPartFromTheCheaperParent) {
  const Instance instance{
      geo::places_from_points({{0, 0}, {10, 0}, {20, 0}, {30, 0}, {0, 10}, {0, 20}, {0, 30}}),
      std::vector<Stop>(7)};
  VrpOptions options;
  const Prepared prepared(instance, options);
  const Solution first({{1, 2, 3}, {5, 4, 6}}, prepared.legs());
  const Solution second({{1}, {2, 3}, {4, 5, 6}}, prepared.legs());
  const Solution child = cross(prepared, first, second, 2);
  EXPECT_EQ(child.routes, (Routes{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(child.cost, 120 * prepared.legs().scale);
}

TEST(Routing, StoredRoutesMustBeASolution) {
  const Instance instance{
      geo::places_from_points({{0, 0}, {1, 0}, {2, 0}}), {{}, {.demand = 2}, {.demand = 2}}, 3};
  VrpOptions options;
  const Prepared prepared(instance, options);
  EXPECT_EQ(checked_solution(to_bytes({{2}, {1}}), prepared).vehicles(), 2);
  for (const Routes& routes :
       {Routes{{1, 2}}, Routes{{1}}, Routes{{1}, {1}}, Routes{{1}, {2}, {3}}, Routes{{-1}}})
    EXPECT_THROW(checked_solution(to_bytes(routes), prepared), RunError);
}

}  // namespace
}  // namespace Atoll::vrp
