// Batches, against the same instances solved one at a time.
#include <numeric>

#include "tests/api/examples.hpp"

namespace Atoll {
namespace {

tsp::Instance one_way_matrix(int cities) {
  std::mt19937 random(cities);
  std::vector<double> distances(cities * cities);
  for (double& distance : distances) distance = double(1 + random() % 1000);
  return tsp::instance_from_matrix(cities, distances);
}

std::vector<BatchItem> every_kind() {
  std::vector<BatchItem> batch;
  for (const int cities : {1, 2, 5, 9, 30, 150})
    batch.push_back({tsp::instance_from_points(random_points(cities))});
  batch.push_back({one_way_matrix(40)});

  std::vector<tsp::Point> places = random_points(60);
  for (tsp::Point& place : places) place = {place.x / 200, place.y / 100};
  batch.push_back({tsp::instance_from_latlon(places)});

  TspOptions open;
  open.adoption = 0;
  open.route = RouteKind::kOpen;
  open.start = 3;
  batch.push_back({tsp::instance_from_points(random_points(70)), open});
  batch.push_back({one_way_matrix(25), open});

  batch.push_back({tsp::instance_from_points(random_points(80))});
  batch.back().instance.fixed_edges = {{0, 1}, {5, 9}};

  TspOptions warm;
  warm.adoption = 0.5;
  warm.children = 10;
  warm.initial.resize(90);
  std::iota(warm.initial.begin(), warm.initial.end(), 0);
  batch.push_back({tsp::instance_from_points(random_points(90)), warm});

  std::vector<tsp::Point> lattice;
  for (int x = 0; x < 8; ++x) {
    for (int y = 0; y < 8; ++y) lattice.push_back({double(x), double(y)});
  }
  batch.push_back({tsp::instance_from_points(lattice)});
  return batch;
}

Options to_convergence(int seeds) {
  Options options = brief();
  options.stop.generations.reset();
  options.stop.stall = 1000;
  options.batch.seeds = seeds;
  options.tsp.adoption = 0.3;
  return options;
}

void expect_the_single_runs(const std::vector<BatchItem>& batch, Options options) {
  const BatchResult result = solve(batch, options);
  ASSERT_EQ(result.run.stopped_by, StopReason::kConverged);
  options.device = DeviceKind::kCpu;
  options.gpus.clear();
  const TspOptions common = options.tsp;
  std::int64_t evaluations = 0;
  for (std::size_t index = 0; index < batch.size(); ++index) {
    options.tsp = batch[index].tsp.value_or(common);
    const TspResult alone = solve(batch[index].instance, options);
    EXPECT_EQ(result.tours[index].order, alone.order) << index;
    EXPECT_EQ(result.tours[index].length, alone.length) << index;
    if (result.tours[index].runs > 0) evaluations += alone.run.evaluations;
  }
  EXPECT_EQ(result.run.evaluations, evaluations);  // so every generation was the same
}

TEST(ApiBatch, EveryKindOfInstanceGetsTheTourOfItsSingleRun) {
  Options options = to_convergence(1);
  expect_the_single_runs(every_kind(), options);
  options.threads = 3;
  options.stop.generations = 2;
  expect_the_single_runs(every_kind(), options);
  options.stop.generations.reset();
  options.stop.stall = 3;
  expect_the_single_runs(every_kind(), options);
}

TEST(ApiBatch, AGpuGivesTheSameTours) {
  SKIP_WITHOUT_GPU();
  Options options = to_convergence(1);
  options.device = DeviceKind::kGpu;
  expect_the_single_runs(every_kind(), options);
}

TEST(ApiBatch, AGpuGivesTheSameToursWhenItIsFull) {
  SKIP_WITHOUT_GPU();
  std::vector<tsp::Instance> batch(1200);
  for (int index = 0; index < 1200; ++index)
    batch[index] = tsp::instance_from_points(random_points(9 + index % 20));
  Options options = to_convergence(1);
  options.ga.population = 12;
  const std::uint64_t on_cpu = solve(batch, options).run.population_hash;
  options.device = DeviceKind::kGpu;
  EXPECT_EQ(solve(batch, options).run.population_hash, on_cpu);
}

TEST(ApiBatch, ALargeInstanceAmongSmallOnesGetsTheSameTourOnAllThreads) {
  Options options = to_convergence(1);
  options.threads = 2;
  options.ga.population = 60;
  options.stop.generations = 2;
  expect_the_single_runs(
      {{tsp::instance_from_points(random_points(20))}, {tsp::instance_from_points(random_points(1800))}},
      options);
}

TEST(ApiBatch, SeedsKeepTheBestAndReportTheSpread) {
  const tsp::Instance instance = tsp::instance_from_points(random_points(300));
  Options options = to_convergence(4);
  options.ga.population = 6;
  const BatchTour kept = solve(std::vector{instance}, options).tours.front();
  std::vector<double> lengths;
  for (options.seed = 1; options.seed <= 4; ++options.seed)
    lengths.push_back(solve(instance, options).length);
  EXPECT_EQ(kept.runs, 4);
  EXPECT_EQ(kept.length, std::ranges::min(lengths));
  EXPECT_EQ(kept.worst_length, std::ranges::max(lengths));
  EXPECT_LT(kept.length, kept.worst_length);
  EXPECT_DOUBLE_EQ(kept.mean_length, std::accumulate(lengths.begin(), lengths.end(), 0.0) / 4);
}

TEST(ApiBatch, RunsThatDisagreeAreFollowedByMore) {
  const std::vector batch{tsp::instance_from_points(random_points(9)),
                          tsp::instance_from_points(random_points(120))};
  Options options = to_convergence(1);
  options.batch.seeds.reset();
  options.ga.population = 12;
  const std::vector<BatchTour> tours = solve(batch, options).tours;
  EXPECT_EQ(tours[0].length, tours[0].worst_length);
  EXPECT_GT(tours[1].runs, tours[0].runs);
}

TEST(ApiBatch, CancellingKeepsWhatIsSolved) {
  struct AfterTheFirst : Observer {
    void progress(const GenerationSummary& latest, std::optional<double> /*fraction*/) override {
      solved = latest.generation;
    }
    bool cancelled() override { return solved > 0; }
    std::int64_t solved = 0;
  } observer;
  // The trivial instance is a chunk of its own, and the others would take hours.
  std::vector<tsp::Instance> batch(2, tsp::instance_from_points(random_points(2500)));
  batch[0] = tsp::instance_from_points(std::vector<tsp::Point>(2500));
  const BatchResult result = solve(batch, to_convergence(10'000), observer);
  EXPECT_EQ(result.run.stopped_by, StopReason::kCancelled);
  EXPECT_EQ(result.tours[0].order.size(), 2500);
  EXPECT_TRUE(result.tours[1].order.empty());
}

TEST(ApiBatch, TheFirstBadInstanceIsNamed) {
  std::vector<BatchItem> batch = every_kind();
  batch[4].instance.points[2].x = NAN;
  batch[5].instance.size = 0;
  Options options = to_convergence(1);
  options.threads = 2;
  EXPECT_REFUSED(solve(batch, options), "instance 4: city 2 has the coordinate nan");
  options.tsp.start = 1;
  EXPECT_REFUSED(solve(every_kind(), options), "tsp.start: instance 0: there is no city 1");
  EXPECT_REFUSED(solve(std::vector<BatchItem>()), "the batch has no instances");
  options.stop.target = 1;
  EXPECT_REFUSED(solve(every_kind(), options), "stop.target: the instances of a batch have no common target");
}

}  // namespace
}  // namespace Atoll
