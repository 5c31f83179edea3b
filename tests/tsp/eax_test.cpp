// Edge assembly crossover updates everything incrementally, so these tests work it all out again from
// scratch.
#include "tsp/eax/eax.hpp"

#include <algorithm>
#include <numeric>

#include "engine/evolution/permutation.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/tsp/eax/breeder.hpp"
#include "kernels/tsp/eax/two_level_tour.hpp"
#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tests/tsp/placements.hpp"
#include "tsp/eax/sizing.hpp"
#include "tsp/eax/tour_delta.hpp"
#include "tsp/itinerary.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {
namespace {

// One island, outside the run loop.
struct EaxRun {
  EaxRun(const TourSpec& spec, int size, Placement where = on_cpu(), EaxSettings settings = {16, 0.3})
      : placement(std::move(where)),
        eax({{communicator, placement, 7, timing}, Archipelago(1, size, 1, 0)}, spec, std::move(settings)) {
    eax.initialise([] { return false; });
  }

  bool step() {
    if (eax.island_status(0).converged) return false;
    ++generation;
    while (eax.evolve(generation) != Advance::kComplete) {
    }
    return true;
  }

  Tour solve() {
    while (step()) {
    }
    return from_bytes<int>(eax.champion(0).genome);
  }

  Replica& replica() { return eax.island(0).shards().front().activate(); }

  Communicator communicator;
  Placement placement;
  Timing timing;

  Eax eax;
  int generation = 0;
};

void expect_consistent(EaxRun& run) {
  Island& island = run.eax.island(0);
  const Graph& graph = run.eax.reduction().graph();
  std::vector<int> frequencies(std::size_t(graph.cities) * kCountersPerCity);
  Population recount = island.shape({});
  recount.edge_frequencies = frequencies.data();
  for (int individual = 0; individual < island.size(); ++individual) {
    const std::vector<int> order = run.replica().order(individual);
    const std::vector<Neighbours> neighbours = run.replica().neighbours(individual);
    ASSERT_TRUE(is_permutation(order.data(), graph.cities));
    ASSERT_EQ(island.lengths()[individual], cost_of(graph.metric, order));
    ASSERT_EQ(run.eax.reduction().spec().violation_in(island.tour(individual)), std::nullopt);
    for (int at = 0; at < graph.cities; ++at) {
      ASSERT_TRUE(neighbours[order[at]].contains(order[graph.before(at)]) &&
                  neighbours[order[at]].contains(order[graph.after(at)]));
      ++recount.frequency(order[at], order[graph.after(at)]);
    }
  }
  ASSERT_EQ(run.replica().edge_frequencies(), frequencies);
}

void expect_consistent_to_the_end(const Placement& placement) {
  int reached_block2 = 0;
  for (int variant = 0; variant < 4 * std::ssize(kKinds); ++variant) {
    SCOPED_TRACE(variant);
    Instance instance = example(kKinds[variant / 4], 9 + variant * 37 % 240, variant);
    const TourSpec spec = spec_for(instance, variant);
    EaxRun run(spec, 12, placement);
    do {
      ASSERT_NO_FATAL_FAILURE(expect_consistent(run));
    } while (run.step());
    reached_block2 += int{run.eax.island(0).stage().uses_block2()};
  }
  EXPECT_GT(reached_block2, 0);
}

TEST(Eax, ToursLengthsAndEdgeFrequenciesStayConsistent) { expect_consistent_to_the_end(on_cpu()); }

TEST(GpuEax, ToursLengthsAndEdgeFrequenciesStayConsistent) {
  SKIP_WITHOUT_GPU();
  expect_consistent_to_the_end(on_gpus({0}));
}

void expect_every_differing_edge_once(const AbCycles& cycles, const Population& parents) {
  for (int parent = 0; parent < 2; ++parent) {
    std::vector<Edge> expected;
    for (int city = 0; city < parents.graph.cities; ++city) {
      const Neighbours own = parents.neighbours_of(parent)[city];
      for (const int other : {own.low, own.high}) {
        if (city < other && !parents.neighbours_of(1 - parent)[city].contains(other))
          expected.emplace_back(city, other);
      }
    }
    std::vector<Edge> traced;
    for (int cycle = 0; cycle < cycles.count; ++cycle) {
      const int* const cities = cycles.cities + cycles.offsets[cycle];
      const int length = 2 * cycles.a_edges_in(cycle);
      for (int at = parent; at < length; at += 2)
        traced.emplace_back(std::minmax(cities[at], cities[(at + 1) % length]));
    }
    std::ranges::sort(traced);
    ASSERT_EQ(traced, expected);
    ASSERT_EQ(cycles.differing_edges, std::ssize(expected));
  }
}

// Random parents give long cycles and many subtours, most of them without a candidate outside.
TEST(Eax, EveryChildMergesIntoATourOfThePredictedLength) {
  int max_subtours = 0;
  for (int variant = 0; variant < 240; ++variant) {
    SCOPED_TRACE(variant);
    const int cities = 9 + variant * (1 + variant % 5);
    const Instance instance = example(kKinds[variant % (kKinds.size() - 1)], cities, variant);
    const TourSpec spec(instance);
    const Reduction reduction(spec, 1);
    const Graph& graph = reduction.graph();

    std::vector<Neighbours> neighbours(2 * std::size_t(cities));
    std::vector<int> frequencies(std::size_t(cities) * kCountersPerCity);
    std::vector<int> order(cities);
    std::vector<int> position(cities);
    std::vector<Cost> longest_edges(cities);
    std::vector<int> outposts(count_stretches(cities));
    const Population parents{graph,
                             2,
                             0,
                             1,
                             neighbours.data(),
                             frequencies.data(),
                             nullptr,
                             {order.data(), position.data(), longest_edges.data(), outposts.data()}};
    Tour a = random_tour(cities, variant);
    if (variant % 2 == 0) std::ranges::sort(a);
    const Cost length = parents.set_tour(SerialTeam(), 0, a.data());
    Tour b = random_tour(cities, variant + 1000);
    // Parents that are much alike have rings and long chains.
    if (variant % 3 == 0) {
      const Tour places = std::exchange(b, a);
      for (int at = 0; at < cities / 3; at += 2)
        std::reverse(b.begin() + std::min(places[at], places[at + 1]),
                     b.begin() + std::max(places[at], places[at + 1]));
      std::swap(b[1], b[4]);
    }
    parents.set_tour(SerialTeam(), 1, b.data());

    // From none of the workspace in shared memory to all that may be.
    const std::size_t shared_capacity = variant % 7 * 3000;
    Arena counter(nullptr, nullptr, shared_capacity);
    static_cast<void>(BreedingWorkspace(counter, cities, 1));
    std::vector<char> global(counter.global_bytes());
    std::vector<char> shared(counter.shared_bytes());
    Arena arena(global.data(), shared.data(), shared_capacity);
    BreedingWorkspace workspace(arena, cities, 1);
    AbCycles cycles = workspace.cycles;
    Tracer(SerialTeam(), {parents.neighbours_of(0), parents.neighbours_of(1)}, cities, workspace.tracing,
           cycles)
        .trace(variant);
    ASSERT_NO_FATAL_FAILURE(expect_every_differing_edge_once(cycles, parents));
    workspace.clear_subtour_bits(SerialTeam());
    std::vector<int> chosen(1 + variant % cycles.count);
    std::iota(chosen.begin(), chosen.end(), 0);

    Child<SerialTeam> child({}, graph, parents.array_tour_of(0));
    ASSERT_TRUE(child.apply_e_set(workspace.large_children, cycles,
                                  {chosen.data(), static_cast<int>(chosen.size())}));
    max_subtours = std::max(max_subtours, child.subtours);
    child.gain += kLongestTour;  // so that no merge is too expensive
    ASSERT_TRUE(SubtourMerger<SerialTeam>(child, workspace.merge_storage(0)).merge_all());
    rewrite_order(child);
    ASSERT_TRUE(is_permutation(order.data(), cities));
    ASSERT_EQ(cost_of(graph.metric, order), length - (child.gain - kLongestTour));
  }
  EXPECT_GE(max_subtours, 5);
}

long double shortest_of_all_orders(const TourSpec& spec) {
  Tour tour(spec.instance().size);
  std::iota(tour.begin(), tour.end(), 0);
  long double shortest = kForbidden;
  do {
    const long double length = Itinerary(spec, tour).length();
    if (length < shortest && !spec.violation_in(tour)) shortest = length;
  } while (std::next_permutation(tour.begin() + int{!spec.open()}, tour.end()));
  return shortest;
}

TEST(Eax, FindsWhatBruteForceFinds) {
  for (int variant = 0; variant < 4 * std::ssize(kKinds); ++variant) {
    SCOPED_TRACE(variant);
    Instance instance = example(kKinds[variant / 4], variant % 4 == 0 || variant % 4 == 3 ? 9 : 8, variant);
    const TourSpec spec = spec_for(instance, variant);
    const Tour tour = EaxRun(spec, 300).solve();
    EXPECT_NEAR(Itinerary(spec, tour).length() / shortest_of_all_orders(spec), 1, 1e-9);
  }
}

void expect_same_as_one_thread(const Placement& placement, int cities, const EaxSettings& settings) {
  for (int variant = 0; variant < std::ssize(kKinds); ++variant) {
    SCOPED_TRACE(variant);
    Instance instance = example(kKinds[variant], cities, variant);
    const TourSpec spec = spec_for(instance, variant);
    EaxRun reference(spec, 14, on_cpu(), settings);
    EaxRun other(spec, 14, placement, settings);
    do {
      ASSERT_EQ(other.eax.hash(), reference.eax.hash()) << "in generation " << other.generation;
    } while (other.step() && reference.step());
  }
}

TEST(Eax, ThreadsChangeNothing) { expect_same_as_one_thread(on_cpu(3), 150, {16, 0.3}); }

TEST(GpuEax, EqualsTheCpuInEveryGeneration) {
  SKIP_WITHOUT_GPU();
  expect_same_as_one_thread(on_gpus({0}), 700, {256, 1});
}

// The more pairs, the fewer warps each has. Some children of this many cities outgrow a warp's shared memory.
TEST(GpuEax, TeamsOfEveryWidthEqualTheCpu) {
  SKIP_WITHOUT_GPU();
  const Instance instance = example(Kind::kInteger, 3000, 1);
  const TourSpec spec(instance);
  for (const int pairs_per_multiprocessor : {1, 3, 5, 7}) {
    const int size = pairs_per_multiprocessor * gpu::survey().devices[0].multiprocessors;
    EaxRun reference(spec, size, on_cpu(4), {100, 0.3});
    EaxRun other(spec, size, on_gpus({0}), {100, 0.3});
    ASSERT_TRUE(reference.step() && other.step() && reference.step() && other.step());
    EXPECT_EQ(other.eax.hash(), reference.eax.hash()) << size << " pairs";
  }
}

// Only a tour this large has pieces while it is made, and outposts that matter.
TEST(GpuEax, ALargeTourEqualsTheCpuToTheEnd) {
  SKIP_WITHOUT_GPU();
  const Instance instance = example(Kind::kInteger, 9000, 1);
  const TourSpec spec(instance);
  const EaxSettings settings{children_for(instance.size), kUsualAdoption};
  EXPECT_EQ(EaxRun(spec, 24, on_gpus({0}), settings).solve(), EaxRun(spec, 24, on_cpu(4), settings).solve());
}

TEST(GpuEax, TwoWorkersEqualTheCpu) {
  SKIP_WITHOUT_GPU();
  expect_same_as_one_thread(on_gpus({0, 0}), 200, {16, 0});
}

TEST(Eax, AWarmStartIsNeverWorsened) {
  const Instance instance = example(Kind::kInteger, 200, 1);
  const TourSpec spec(instance);
  const Tour good = EaxRun(spec, 60).solve();
  EaxRun run(spec, 4, on_cpu(), {4, 1, good});
  do {
    ASSERT_LE(run.eax.island_status(0).best, cost_of(instance.metric(), good));
  } while (run.step());
}

TEST(Candidates, BeginWithTheNearestAndCrossBetweenClusters) {
  const Instance instance = example(Kind::kClusters, 600, 1);
  const TourSpec spec(instance);
  const Reduction reduction(spec, 2);
  const Graph& graph = reduction.graph();
  int crossing = 0;
  for (int city = 0; city < graph.cities; ++city) {
    std::vector<Cost> distances(graph.cities);
    for (int other = 0; other < graph.cities; ++other) distances[other] = graph.metric(city, other);
    std::ranges::sort(distances);
    for (int rank = 0; rank < kCandidateGroup; ++rank)
      ASSERT_EQ(graph.metric(city, graph.candidates[graph.candidate_slot(city, rank)]), distances[rank + 1]);
    crossing += int{graph.candidate_distances[graph.candidate_slot(city, kCandidates - 1)] > 1'000'000};
  }
  EXPECT_GE(crossing, 6);
}

TEST(Trivial, FewCitiesAndLinesNeedNoEvolution) {
  const auto trivial_length = [](const TourSpec& spec) {
    const std::optional<Tour> tour = trivial_tour(spec);
    return tour ? Itinerary(spec, *tour).length() : -1;
  };
  for (int cities = 1; cities <= 7; ++cities) {
    const Instance instance = example(Kind::kOneWay, cities, cities);
    const TourSpec spec(instance);
    EXPECT_EQ(trivial_length(spec), shortest_of_all_orders(spec));
  }
  Instance line = example(Kind::kInteger, 50, 1);
  EXPECT_EQ(trivial_tour(TourSpec(line)), std::nullopt);
  const Tour steps = random_tour(50, 1);
  for (int city = 0; city < 50; ++city) line.points[city] = {3.0 * steps[city], 4.0 * steps[city]};
  EXPECT_EQ(trivial_length(TourSpec(line)), 2 * 49 * 5);
}

// A generation of a hundred pairs, which try ten children each.
GenerationTally tally_of(int replaced, int improving) { return {100, replaced, 1000, improving}; }

TEST(Stage, StalledGenerationsEndIt) {
  Stage stage;
  for (int generation = 0; generation < 100; ++generation) stage.record_generation(500, tally_of(50, 50));
  for (int generation = 0; generation < 100; ++generation)
    stage.record_generation(499 - generation, tally_of(10, 30));
  EXPECT_FALSE(stage.uses_block2());
  for (int generation = 0; generation < 10; ++generation) stage.record_generation(400, tally_of(10, 30));
  EXPECT_TRUE(stage.uses_block2() && !stage.is_finished());
  for (int generation = 0; generation < 20; ++generation) stage.record_generation(400, tally_of(1, 1));
  EXPECT_TRUE(stage.is_finished());
}

TEST(Stage, TheFirstEndsOnceFewChildrenImproveThoughTheBestDoes) {
  Stage stage;
  for (int generation = 0; generation < 50; ++generation)
    stage.record_generation(500 - generation, tally_of(20, 20));
  EXPECT_FALSE(stage.uses_block2());
  for (int generation = 0; generation < 50; ++generation)
    stage.record_generation(400 - generation, tally_of(19, 19));
  EXPECT_TRUE(stage.uses_block2() && !stage.is_finished());
}

TEST(Stage, AllowsCyclesOfAnyLengthBeforeItFinishes) {
  Stage stage;
  EXPECT_EQ(stage.max_cycle_edges(), 8);
  int most = 0;
  while (!stage.is_finished()) {
    most = std::max(most, stage.max_cycle_edges());
    stage.record_generation(400, tally_of(0, 0));
  }
  EXPECT_GE(most, geo::kMaxPlaces);
}

TEST(TwoLevelTour, ReversesWhatAnArrayDoes) {
  for (const int cities : {50, TourPieces::kMaxFlatCities + 1, 7000}) {
    Tour expected = random_tour(cities, 1);
    Tour order = expected;
    std::vector<int> position(cities);
    for (int at = 0; at < cities; ++at) position[order[at]] = at;
    Arena counter;
    static_cast<void>(TourPieces(counter, cities));
    std::vector<char> memory(counter.global_bytes());
    Arena arena(memory.data());
    TwoLevelTour tour(SerialTeam(), cities, order.data(), position.data(), TourPieces(arena, cities));

    Random random({1}, cities, Purpose::kSampling);
    for (int move = 0; move < 2000; ++move) {
      // Short paths, long ones, and ones that leave out little.
      const int span = 1 + random.below(move % 3 == 0 ? cities - 3 : 20);
      const int length = 1 + (move % 3 == 1 ? cities - 2 - span : span);
      std::rotate(expected.begin(), expected.begin() + random.below(cities), expected.end());
      const bool agrees = tour.neighbour(expected[0], true) == expected[1];
      tour.reverse(expected[agrees ? 0 : length - 1], expected[agrees ? length - 1 : 0]);
      std::reverse(expected.begin(), expected.begin() + length);
    }
    const bool forward = tour.neighbour(expected[0], true) == expected[1];
    for (int at = 0; at < cities; ++at)
      ASSERT_EQ(tour.neighbour(expected[at], forward), expected[(at + 1) % cities]);
    tour.flatten();
    for (int at = 0; at < cities; ++at)
      ASSERT_EQ(order[(position[expected[0]] + (forward ? at : cities - at)) % cities], expected[at]);
  }
}

TEST(TourDeltas, RestoreAnyTourAndShortenASimilarOne) {
  const Tour base = random_tour(100, 1);
  const TourDeltas deltas(base);
  Tour similar = base;
  std::reverse(similar.begin(), similar.begin() + 30);
  EXPECT_EQ(deltas.encode(similar), std::vector({29, -30, 30, 70}));
  for (const Tour& tour : {base, similar, random_tour(100, 2)})
    EXPECT_EQ(deltas.decode(deltas.encode(tour)), tour);
  for (const std::vector<int>& faulty :
       {std::vector{0}, {0, 99}, {1, 100}, {0, -100}, {0, 100, 0, 1}, {-1, 100}})
    EXPECT_EQ(deltas.decode(faulty), std::nullopt);
}

TEST(Sizing, FollowsTheBudgetTheCoresAndTheMemory) {
  Communicator communicator;
  const auto population = [&](const Placement& placement, int cities, double seconds) {
    return Sizing(communicator, placement, cities, /*one_way=*/false).automatic(seconds).population;
  };
  EXPECT_LT(population(on_cpu(2), 10'000, 20), population(on_cpu(2), 10'000, 60));
  EXPECT_LT(population(on_cpu(2), 10'000, 20), population(on_cpu(8), 10'000, 20));
  EXPECT_EQ(population(on_cpu(2), 1'000'000, 30), 4);
  const Placement placement = on_cpu(64);
  const Sizing huge(communicator, placement, 2'000'000, /*one_way=*/false);
  EXPECT_LT(huge.bytes_needed(huge.automatic(1e9).population), bytes_available(placement));
}

}  // namespace
}  // namespace Atoll::tsp
