#include <algorithm>
#include <numeric>
#include <random>

#include "tests/common/testing.hpp"
#include "vrp/crossover.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/partition.hpp"
#include "vrp/savings.hpp"
#include "vrp/solve.hpp"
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

Routes solved(const Instance& instance, Options options) {
  Communicator alone;
  resolve(options.device, DeviceKind::kCpu);
  resolve(options.threads, 1);
  Session session(options, Observer::none(), alone);
  return solve(instance, options, session);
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
    const Legs legs = instance.legs(LegRounding::kNone);
    const std::vector<double> least = brute_force(instance, legs);
    Options options;
    EXPECT_NEAR(cost_of(legs, solved(instance, options)), std::ranges::min(least), 1e-6) << seed;

    options.objective = Objective::kVehicles;
    const auto fewest = std::ranges::find_if(least, [](double cost) { return cost < kUnlimited; });
    const Routes routes = solved(instance, options);
    EXPECT_EQ(std::ssize(routes), fewest - least.begin()) << seed;
    EXPECT_NEAR(cost_of(legs, routes), *fewest, 1e-6) << seed;
  }
}

// A hot search changes every region as far as its limits allow.
TEST_P(EveryKind, RegionsJoinIntoASolutionWhoseCostChangesByTheirs) {
  for (const double capacity : {10, 80, 2000}) {
    const Instance instance = random_instance(600, GetParam(), capacity, 1);
    Options options;
    const Prepared prepared(instance, options);
    Solution solution(savings_routes(prepared, 1), prepared.legs());
    std::vector<LegTable> tables(2);
    for (int round = 0; round < 3; ++round) {
      const Partition partition(prepared, solution, prepared.vehicles(),
                                Random({}, round, Purpose::kSampling));
      std::vector<Region> regions(partition.regions());
      partition.describe(solution, regions);
      Cost expected = solution.cost;
      for (Region& region : regions) {
        Outcome outcome{};
        anneal_on_cpu(prepared.model(), region, tables.data(), false, {100, 20, false}, round, outcome);
        region.successors = outcome.successors;
        expected += outcome.change;
      }
      ASSERT_NE(expected, solution.cost);
      solution = Solution(partition.join(regions), prepared.legs());
      ASSERT_EQ(solution.cost, expected) << capacity;
      ASSERT_THAT(violations(instance, prepared.legs(), solution.routes), testing::IsEmpty()) << capacity;
    }
  }
}

TEST_P(EveryKind, AGpuGivesTheSameRoutes) {
  SKIP_WITHOUT_GPU();
  for (const double capacity : {30, 2000}) {
    const Instance instance = random_instance(400, GetParam(), capacity, 2);
    Options options{{}, {}, Objective::kVehicles, {}, 4, 16, 100, 1.0, 6};
    const Routes on_cpu = solved(instance, options);
    options.device = DeviceKind::kGpu;
    EXPECT_EQ(solved(instance, options), on_cpu);
    options.gpus = {0, 0};
    EXPECT_EQ(solved(instance, options), on_cpu);
  }
}

TEST(Routing, AChildTakesEachPartFromTheCheaperParent) {
  const Instance instance{
      geo::places_from_points({{0, 0}, {10, 0}, {20, 0}, {30, 0}, {0, 10}, {0, 20}, {0, 30}}),
      std::vector<Stop>(7)};
  Options options;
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
  Options options;
  const Prepared prepared(instance, options);
  EXPECT_EQ(checked_solution(to_bytes({{2}, {1}}), prepared).vehicles(), 2);
  for (const Routes& routes :
       {Routes{{1, 2}}, Routes{{1}}, Routes{{1}, {1}}, Routes{{1}, {2}, {3}}, Routes{{-1}}})
    EXPECT_THROW(checked_solution(to_bytes(routes), prepared), RunError);
}

}  // namespace
}  // namespace Atoll::vrp
