// The generational GA, migration and checkpoints on one rank, with a problem simple enough to see through.
#include "engine/run_loop.hpp"

#include <fstream>
#include <numeric>
#include <sstream>

#include "app/run/checkpoint_files.hpp"
#include "engine/evolution/generational.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Twelve digits, whose sum is to be least.
class Digits : public GaProblem<int> {
 public:
  double unit() const override { return 1; }
  std::size_t stride() const override { return 12; }
  std::unique_ptr<AnyDeviceScorer> device_scorer(int /*largest_batch*/) const override { gpu::absent(); }

  void draw(int* genome, const RandomKey& random_key, int individual) const override {
    Random random(random_key, individual, Purpose::kInitial);
    std::generate_n(genome, stride(), [&] { return random.below(10); });
  }

  void breed(const int* mother, const int* father, int* child, std::int64_t /*generation*/,
             Random& random) const override {
    for (std::size_t i = 0; i < stride(); ++i) {
      child[i] = random.chance(0.05) ? random.below(10) : random.chance(0.5) ? mother[i] : father[i];
    }
  }

  void score(const int* genomes, int count, Cost* costs, std::int64_t /*generation*/,
             int /*threads*/) override {
    for (int i = 0; i < count; ++i)
      costs[i] = std::reduce(genomes + i * stride(), genomes + (i + 1) * stride());
  }

  double difference(const int* first, const int* second) const override {
    return std::equal(first, first + stride(), second) ? 0 : 1;
  }

  bool accepts(const int* genome) const override {
    return std::all_of(genome, genome + stride(), [](int digit) { return digit >= 0 && digit < 10; });
  }
};

constexpr int kIslands = 3;
constexpr int kPopulation = 50;

struct WarningCollector : Observer {
  void warn(const std::string& message) override { warnings.push_back(message); }
  std::vector<std::string> warnings;
};

// A search that may converge makes its ranks synchronise after every generation.
struct SynchronisedGa : Generational {
  using Generational::Generational;
  bool may_converge() const override { return synchronises_always; }
  bool synchronises_always = true;
};

struct Islands {
  explicit Islands(int threads = 1, std::size_t memory = 1 << 20,
                   MigrationSettings migration = {Topology::kRing, 2, 2})
      : placement{1, threads, {}, threads, 1, memory, 0, "", {}},
        context{{communicator, placement, 1, timing}, {kIslands, kPopulation, 1, 0}, migration} {}

  Outcome evolve_to(std::int64_t generation, const std::filesystem::path& folder = {}) {
    plan.stop.generations = generation;

    if (folder.empty()) return run_search(context, ga, plan);
    CheckpointFiles files(folder);
    std::optional<CheckpointReader> earlier =
        CheckpointReader::open(communicator, files.open_newest(observer));
    plan.checkpoints = CheckpointPlan{&files, 300, "", 0, earlier ? &*earlier : nullptr};
    return run_search(context, ga, plan);
  }

  std::vector<Cost> sorted_costs(int island) const {
    std::vector<Cost> costs(ga.costs(island).begin(), ga.costs(island).end());
    std::ranges::sort(costs);
    return costs;
  }

  Communicator communicator;
  Placement placement;
  Timing timing;
  IslandContext context;
  Digits problem;
  SynchronisedGa ga{context, problem, {Selection::kTournament, 3, 2}};
  RunPlan plan;

  WarningCollector observer;
};

std::string content_of(const std::filesystem::path& file) {
  return (std::stringstream() << std::ifstream(file).rdbuf()).str();
}

TEST(Generational, ReachesTheTargetAndNeverLosesItsBest) {
  Islands islands;
  islands.plan.stop.target = 0;
  const Outcome outcome = islands.evolve_to(1000);
  EXPECT_EQ(outcome.stopped_by, StopReason::kTarget);
  EXPECT_EQ(from_bytes<int>(outcome.best.genome), std::vector<int>(12));
  EXPECT_TRUE(std::ranges::is_sorted(outcome.progress.history, std::greater(), &GenerationSummary::best));
  EXPECT_EQ(outcome.progress.evaluations, kPopulation * std::ssize(outcome.progress.history));
}

TEST(Generational, StallsAfterTheGivenGenerationsWithoutARecord) {
  Islands islands;
  islands.plan.stop.stall = 7;
  const Outcome outcome = islands.evolve_to(1000);
  EXPECT_EQ(outcome.stopped_by, StopReason::kStall);
  const std::vector<GenerationSummary>& history = outcome.progress.history;
  EXPECT_EQ(history.rbegin()[7].best, history.back().best);
  EXPECT_GT(history.rbegin()[8].best, history.back().best);
}

TEST(Generational, SynchronisingSeldomChangesNeitherTheStopNorTheHistory) {
  const auto run = [](bool seldom, const StopConditions& stop) {
    Islands islands(1, 1 << 20, {Topology::kRing, 20, 2});
    int synchronisations = 0;
    islands.ga.synchronises_always = !seldom;
    islands.plan.stop = stop;
    islands.plan.on_progress = [&](const GenerationSummary&) { ++synchronisations; };
    const Outcome outcome = islands.evolve_to(333);
    std::vector<double> means;
    for (const GenerationSummary& row : outcome.progress.history) means.push_back(row.mean);
    return std::pair(synchronisations, std::tuple(outcome.stopped_by, outcome.population_hash, means));
  };
  StopConditions stall;
  StopConditions target;
  stall.stall = 7;
  target.target = 3;
  for (const StopConditions& stop : {StopConditions(), stall, target}) {
    EXPECT_EQ(run(true, stop).second, run(false, stop).second);
  }
  EXPECT_LT(run(true, {}).first, run(false, {}).first);
}

TEST(Generational, ThreadsDoNotChangeTheResult) {
  EXPECT_EQ(Islands(1).evolve_to(5).population_hash, Islands(3).evolve_to(5).population_hash);
  EXPECT_NE(Islands(1).evolve_to(5).population_hash, Islands(1).evolve_to(6).population_hash);
}

TEST(Generational, RefusesAPopulationBeyondTheMemory) {
  EXPECT_REFUSED(Islands(1, 1000), "lower ga.population");
}

TEST(Migration, ANeighboursBestReplaceTheWorst) {
  Islands islands;
  islands.evolve_to(0);
  const std::vector<Individual> emigrants = islands.ga.emigrants(2, 2);
  std::vector<Cost> expected = islands.sorted_costs(0);
  ASSERT_LT(emigrants[1].cost, expected.rbegin()[1]);
  expected.rbegin()[0] = emigrants[0].cost;
  expected.rbegin()[1] = emigrants[1].cost;
  std::ranges::sort(expected);

  islands.ga.migrate(1);
  EXPECT_EQ(islands.sorted_costs(0), expected);
  EXPECT_THAT(islands.ga.emigrants(0, kPopulation),
              testing::Contains(testing::Field(&Individual::genome, emigrants[0].genome)));
}

TEST(Migration, AFullTopologySpreadsTheBestToAll) {
  Islands islands(1, 1 << 20, {Topology::kFull, 1, 1});
  const Cost best = islands.evolve_to(0).best.cost;
  islands.ga.migrate(1);
  for (int island = 0; island < kIslands; ++island) EXPECT_EQ(islands.sorted_costs(island).front(), best);
}

TEST(Checkpoint, AResumeEndsAsTheUnbrokenRunDoes) {
  const TemporaryFolder folder;
  Islands().evolve_to(3, folder.path());
  const Outcome resumed = Islands(2).evolve_to(7, folder.path());
  const Outcome unbroken = Islands().evolve_to(7);
  EXPECT_EQ(resumed.resumed_from, 3);
  EXPECT_EQ(resumed.population_hash, unbroken.population_hash);
  EXPECT_EQ(resumed.progress.evaluations, unbroken.progress.evaluations);
  EXPECT_EQ(resumed.progress.history.size(), 8);
}

// Saving again would leave two copies of one generation and no older one.
TEST(Checkpoint, AJobThatGetsNoFurtherWritesNone) {
  const TemporaryFolder folder;
  Islands().evolve_to(3, folder.path());
  Islands().evolve_to(3, folder.path());
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "checkpoint.previous"));
}

TEST(Checkpoint, EveryFlippedByteAndEveryCutIsFound) {
  const TemporaryFolder folder;
  Islands().evolve_to(1, folder.path());
  const std::string whole = content_of(folder.path() / "checkpoint");
  const auto verify = [](const std::string& content) {
    std::istringstream file(content);
    return verify_checkpoint(file);
  };
  EXPECT_EQ(verify(whole).progress.latest.generation, 1);
  EXPECT_THROW(verify(whole + "x"), RunError);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 0x10;
    EXPECT_THROW(verify(flipped), RunError) << at;
    EXPECT_THROW(verify(whole.substr(0, at)), RunError) << at;
  }
}

TEST(Checkpoint, ADamagedOneGivesWayToThePreviousWhichIsKept) {
  const TemporaryFolder folder;
  Islands().evolve_to(2, folder.path());
  Islands().evolve_to(4, folder.path());
  const std::string previous = content_of(folder.path() / "checkpoint.previous");
  std::filesystem::resize_file(folder.path() / "checkpoint", 500);

  Islands islands;
  const Outcome outcome = islands.evolve_to(6, folder.path());
  EXPECT_EQ(outcome.resumed_from, 2);
  EXPECT_EQ(outcome.population_hash, Islands().evolve_to(6).population_hash);
  EXPECT_THAT(islands.observer.warnings, ElementsAre(HasSubstr("resuming from the previous checkpoint")));
  EXPECT_EQ(content_of(folder.path() / "checkpoint.previous"), previous);
}

TEST(Checkpoint, AGenomeThatTheProblemCannotHaveIsRefused) {
  Islands islands;
  islands.evolve_to(0);
  Bytes saved = islands.ga.save(0);
  islands.ga.load(0, saved);
  saved.back() = std::byte{1};
  EXPECT_THROW(islands.ga.load(0, saved), RunError);
}

TEST(Checkpoint, WithNoWholeOneTheRunIsRefused) {
  const TemporaryFolder folder;
  folder.write("checkpoint", "not one");
  EXPECT_REFUSED(Islands().evolve_to(1, folder.path()), "start again with --overwrite");
}

}  // namespace
}  // namespace Atoll
