// Edge assembly crossover keeps everything incrementally, so these tests work it all out again from scratch.
#include <algorithm>
#include <numeric>

#include "engine/permutation.hpp"
#include "kernels/tsp/eax/breeder.hpp"
#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tsp/eax/sizing.hpp"
#include "tsp/eax/strategy.hpp"
#include "tsp/itinerary.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {
namespace {

Placement on_cpu(int threads = 1) {
  Placement placement;
  placement.threads = threads;
  placement.host_memory = std::size_t{16} << 30;
  return placement;
}

Placement on_gpus(const std::vector<int>& gpus) {
  Placement placement;
  placement.gpus = gpus;
  return placement;
}

// One island, outside the run loop.
struct Colony {
  Colony(const Route& route, int size, Placement where = on_cpu(), EaxSettings settings = {16, 0.3})
      : placement(std::move(where)),
        context{communicator, placement, Archipelago(1, size, 1, 0), 7, timing},
        eax(context, route, std::move(settings)) {
    eax.initialise([] { return false; });
  }

  bool step() {
    if (eax.report(0).converged) return false;
    eax.step(++generation);
    return true;
  }

  Tour solve() {
    while (step()) {
    }
    return from_bytes<int>(eax.champion(0).genome);
  }

  Replica& replica() { return eax.island(0).seats().front().use(); }

  Communicator communicator;
  Placement placement;
  Timing timing;
  Context context;
  Eax eax;
  int generation = 0;
};

// By turns: closed, open, open with both ends given, and closed with a chain of fixed edges.
Route demand(Instance& instance, int turn) {
  if (turn % 4 == 3) instance.fixed_edges = {{0, 5}, {5, 2}, {7, 3}};
  return turn % 4 == 2 ? Route(instance, true, 1, 4) : Route(instance, turn % 4 == 1);
}

void expect_consistent(Colony& colony) {
  Island& island = colony.eax.island(0);
  const Graph& graph = colony.eax.reduction().graph();
  std::vector<int> counts(std::size_t(graph.cities) * (kCandidates + kFarCounters));
  Population recount = island.shape({});
  recount.edge_counts = counts.data();
  for (int member = 0; member < island.size(); ++member) {
    const std::vector<int> order = colony.replica().order(member);
    const std::vector<Links> links = colony.replica().links(member);
    ASSERT_TRUE(is_permutation(order.data(), graph.cities));
    ASSERT_EQ(island.lengths()[member], cost_of(graph.metric, order));
    ASSERT_EQ(colony.eax.reduction().route().fault_of(island.tour(member)), std::nullopt);
    for (int at = 0; at < graph.cities; ++at) {
      ASSERT_TRUE(links[order[at]].has(order[graph.before(at)]) &&
                  links[order[at]].has(order[graph.after(at)]));
      ++recount.count_of(order[at], order[graph.after(at)]);
    }
  }
  ASSERT_EQ(colony.replica().edge_counts(), counts);
}

void expect_consistent_to_the_end(const Placement& placement) {
  int reached_blocks = 0;
  for (int turn = 0; turn < 4 * std::ssize(kKinds); ++turn) {
    SCOPED_TRACE(turn);
    Instance instance = example(kKinds[turn / 4], 9 + turn * 37 % 240, turn);
    const Route route = demand(instance, turn);
    Colony colony(route, 12, placement);
    do {
      ASSERT_NO_FATAL_FAILURE(expect_consistent(colony));
    } while (colony.step());
    reached_blocks += int{colony.eax.island(0).stage().uses_blocks()};
  }
  EXPECT_GT(reached_blocks, 0);
}

TEST(Eax, ToursLengthsAndEdgeCountsStayTrue) { expect_consistent_to_the_end(on_cpu()); }

TEST(GpuEax, ToursLengthsAndEdgeCountsStayTrue) {
  SKIP_WITHOUT_GPU();
  expect_consistent_to_the_end(on_gpus({0}));
}

// Random parents give long cycles and many subtours, most of them without a candidate outside.
TEST(Eax, EveryChildMergesIntoATourOfThePredictedLength) {
  int most_subtours = 0;
  for (int turn = 0; turn < 240; ++turn) {
    SCOPED_TRACE(turn);
    const int cities = 9 + turn;
    const Instance instance = example(kKinds[turn % (kKinds.size() - 1)], cities, turn);
    const Route route(instance);
    const Reduction reduction(route, 1);
    const Graph& graph = reduction.graph();

    std::vector<Links> links(2 * std::size_t(cities));
    std::vector<int> counts(std::size_t(cities) * (kCandidates + kFarCounters)), order(cities),
        position(cities);
    std::vector<Cost> legs(cities);
    const Population parents{
        graph, 2, 0, 1, links.data(), counts.data(), nullptr, {order.data(), position.data(), legs.data()}};
    Tour a = random_tour(cities, turn);
    if (turn % 2 == 0) std::ranges::sort(a);
    const Cost length = parents.install(SerialTeam(), 0, a.data());
    parents.install(SerialTeam(), 1, random_tour(cities, turn + 1000).data());

    Arena counter;
    static_cast<void>(BreedingMemory(counter, cities, 1));
    std::vector<char> scratch(counter.ample_used());
    Arena arena(scratch.data());
    BreedingMemory memory(arena, cities, 1);
    trace(SerialTeam(), memory.cycles, parents.links_of(0), parents.links_of(1), cities, kMaxChildren,
          Random({1}, turn, Purpose::kTracing));
    find_reaches(SerialTeam(), graph, parents.layout_of(0), memory.reaches);
    std::vector<int> chosen(1 + turn % memory.cycles.count);
    std::iota(chosen.begin(), chosen.end(), 0);

    Child<SerialTeam> child({}, graph, parents.layout_of(0));
    ASSERT_TRUE(
        child.assemble(memory.ample, memory.cycles, {chosen.data(), static_cast<int>(chosen.size())}));
    most_subtours = std::max(most_subtours, child.subtours);
    child.gain += kLongestTour;  // so that no merge is too dear
    ASSERT_TRUE(Merger<SerialTeam>(child, memory.reaches).merge_all());
    lay_out(child, memory.cycles.path);
    ASSERT_TRUE(is_permutation(order.data(), cities));
    ASSERT_EQ(cost_of(graph.metric, order), length - (child.gain - kLongestTour));
  }
  EXPECT_GE(most_subtours, 5);
}

long double shortest_of_all_orders(const Route& route) {
  Tour tour(route.instance().size);
  std::iota(tour.begin(), tour.end(), 0);
  long double shortest = kForbidden;
  do {
    const long double length = Itinerary(route, tour).length();
    if (length < shortest && !route.fault_of(tour)) shortest = length;
  } while (std::next_permutation(tour.begin() + int{!route.open()}, tour.end()));
  return shortest;
}

TEST(Eax, FindsWhatBruteForceFinds) {
  for (int turn = 0; turn < 4 * std::ssize(kKinds); ++turn) {
    SCOPED_TRACE(turn);
    Instance instance = example(kKinds[turn / 4], turn % 4 == 0 || turn % 4 == 3 ? 9 : 8, turn);
    const Route route = demand(instance, turn);
    const Tour tour = Colony(route, 300).solve();
    EXPECT_NEAR(Itinerary(route, tour).length() / shortest_of_all_orders(route), 1, 1e-9);
  }
}

void expect_same_as_one_thread(const Placement& placement, int cities, const EaxSettings& settings) {
  for (int turn = 0; turn < std::ssize(kKinds); ++turn) {
    SCOPED_TRACE(turn);
    Instance instance = example(kKinds[turn], cities, turn);
    const Route route = demand(instance, turn);
    Colony reference(route, 14, on_cpu(), settings);
    Colony other(route, 14, placement, settings);
    do {
      ASSERT_EQ(other.eax.hash(0), reference.eax.hash(0)) << "in generation " << other.generation;
    } while (other.step() && reference.step());
  }
}

TEST(Eax, ThreadsChangeNothing) { expect_same_as_one_thread(on_cpu(3), 150, {16, 0.3}); }

TEST(GpuEax, EqualsTheCpuInEveryGeneration) {
  SKIP_WITHOUT_GPU();
  expect_same_as_one_thread(on_gpus({0}), 700, {kMaxChildren, 1});
}

TEST(GpuEax, TwoWorkersEqualTheCpu) {
  SKIP_WITHOUT_GPU();
  expect_same_as_one_thread(on_gpus({0, 0}), 200, {16, 0});
}

TEST(Eax, AWarmStartIsNeverWorsened) {
  const Instance instance = example(Kind::kWhole, 200, 1);
  const Route route(instance);
  const Tour good = Colony(route, 60).solve();
  Colony colony(route, 4, on_cpu(), {4, 1, good});
  do {
    ASSERT_LE(colony.eax.report(0).best, cost_of(instance.metric(), good));
  } while (colony.step());
}

TEST(Candidates, BeginWithTheNearestAndCrossBetweenClusters) {
  const Instance instance = example(Kind::kClusters, 600, 1);
  const Route route(instance);
  const Reduction reduction(route, 2);
  const Graph& graph = reduction.graph();
  int crossing = 0;
  for (int city = 0; city < graph.cities; ++city) {
    std::vector<Cost> distances(graph.cities);
    for (int other = 0; other < graph.cities; ++other) distances[other] = graph.metric(city, other);
    std::ranges::sort(distances);
    for (int rank = 0; rank < kNearest; ++rank)
      ASSERT_EQ(graph.metric(city, graph.candidates[graph.slot_of(city, rank)]), distances[rank + 1]);
    crossing += int{graph.candidate_distances[graph.slot_of(city, kCandidates - 1)] > 1'000'000};
  }
  EXPECT_GE(crossing, 6);
}

TEST(Obvious, FewCitiesAndLinesNeedNoEvolution) {
  const auto obvious_length = [](const Route& route) {
    const std::optional<Tour> tour = trivial_tour(route);
    return tour ? Itinerary(route, *tour).length() : -1;
  };
  for (int cities = 1; cities <= 7; ++cities) {
    const Instance instance = example(Kind::kOneWay, cities, cities);
    const Route route(instance);
    EXPECT_EQ(obvious_length(route), shortest_of_all_orders(route));
  }
  Instance line = example(Kind::kWhole, 50, 1);
  EXPECT_EQ(trivial_tour(Route(line)), std::nullopt);
  const Tour steps = random_tour(50, 1);
  for (int city = 0; city < 50; ++city) line.points[city] = {3.0 * steps[city], 4.0 * steps[city]};
  EXPECT_EQ(obvious_length(Route(line)), 2 * 49 * 5);
}

TEST(Stage, OnlyQuietGenerationsWithoutARecordEndIt) {
  Stage stage;
  for (int generation = 0; generation < 100; ++generation) stage.note_generation(500, 50, 100);
  for (int generation = 0; generation < 100; ++generation) stage.note_generation(499 - generation, 1, 100);
  EXPECT_FALSE(stage.uses_blocks());
  for (int generation = 0; generation < 10; ++generation) stage.note_generation(400, 1, 100);
  EXPECT_TRUE(stage.uses_blocks() && !stage.is_over());
  for (int generation = 0; generation < 20; ++generation) stage.note_generation(400, 1, 100);
  EXPECT_TRUE(stage.is_over());
}

TEST(Sizing, FollowsTheBudgetTheCoresAndTheMemory) {
  Communicator communicator;
  const auto population = [&](const Placement& placement, int cities, double seconds) {
    return Sizing(communicator, placement, cities, 1).automatic(seconds).population;
  };
  EXPECT_LT(population(on_cpu(2), 10'000, 20), population(on_cpu(2), 10'000, 60));
  EXPECT_LT(population(on_cpu(2), 10'000, 20), population(on_cpu(8), 10'000, 20));
  EXPECT_EQ(population(on_cpu(2), 1'000'000, 30), 4);
  const Placement placement = on_cpu(64);
  const Sizing huge(communicator, placement, 2'000'000, 1);
  EXPECT_LT(huge.bytes_needed(huge.automatic(1e9).population), huge.bytes_at_hand());
}

}  // namespace
}  // namespace Atoll::tsp
