// The small parts of the engine, and its random numbers.
#include <map>
#include <numeric>
#include <set>

#include "engine/evolution/archipelago.hpp"
#include "engine/evolution/selection.hpp"
#include "engine/stopping.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

using testing::ElementsAre;

TEST(Philox, GivesTheKnownAnswers) {
  const PhiloxBlock zeros = philox({0, 0, 0, 0}, 0);
  EXPECT_THAT((std::array{zeros.a, zeros.b, zeros.c, zeros.d}),
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  const PhiloxBlock ones = philox({~0U, ~0U, ~0U, ~0U}, ~0ULL);
  EXPECT_THAT((std::array{ones.a, ones.b, ones.c, ones.d}),
              ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
}

TEST(GpuPhilox, MatchesTheHost) {
  SKIP_WITHOUT_GPU();
  const std::vector<std::uint32_t> words = gpu::draw_test_words(~0ULL, 1000);
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(words[i], Random({~0ULL}, i, Purpose::kInitial).bits());
}

TEST(Random, EachPartOfTheAddressGivesAnotherStream) {
  const std::set<std::uint32_t> firsts{
      Random({1, 0, 0}, 0, Purpose::kInitial).bits(), Random({2, 0, 0}, 0, Purpose::kInitial).bits(),
      Random({1, 1, 0}, 0, Purpose::kInitial).bits(), Random({1, 0, 1}, 0, Purpose::kInitial).bits(),
      Random({1, 0, 0}, 1, Purpose::kInitial).bits(), Random({1, 0, 0}, 0, Purpose::kBreeding).bits()};
  EXPECT_EQ(firsts.size(), 6);
}

TEST(Random, ShufflesEvenly) {
  std::map<std::array<int, 3>, int> seen;
  for (int i = 0; i < 60'000; ++i) {
    std::array<int, 3> order{};
    Random({1}, i, Purpose::kInitial).permutation(order.data(), 3);
    ++seen[order];
  }
  EXPECT_EQ(seen.size(), 6);
  for (const auto& [order, count] : seen) EXPECT_NEAR(count, 10'000, 400);
}

TEST(Archipelago, EveryIslandHasOneLeaderAndEveryRankAnIsland) {
  for (int islands = 1; islands <= 9; ++islands) {
    for (int ranks = 1; ranks <= 9; ++ranks) {
      std::vector<int> leaders(islands);
      for (int rank = 0; rank < ranks; ++rank) {
        const Archipelago archipelago(islands, 100, ranks, rank);
        EXPECT_GE(archipelago.held().size(), 1);
        for (int island = 0; island < islands; ++island) {
          EXPECT_EQ(archipelago.held().contains(island), archipelago.ranks_of(island).contains(rank));
          EXPECT_EQ(archipelago.led().contains(island), archipelago.leads(island));
          leaders[island] += archipelago.leads(island);
        }
      }
      EXPECT_THAT(leaders, testing::Each(1));
    }
  }
}

TEST(Migration, TopologiesNameTheRightIslands) {
  EXPECT_THAT(destinations(Topology::kRing, 4, {1, 3, 10}), ElementsAre(0));
  EXPECT_THAT(destinations(Topology::kFull, 4, {1, 2, 10}), testing::UnorderedElementsAre(0, 1, 3));
  std::set<std::vector<int>> rings;
  for (int generation = 0; generation < 20; ++generation) {
    std::vector<int> receivers;
    for (int island = 0; island < 5; ++island) {
      receivers.push_back(destinations(Topology::kRandom, 5, {1, island, generation}).at(0));
      EXPECT_NE(receivers.back(), island);
    }
    EXPECT_THAT(receivers, testing::UnorderedElementsAre(0, 1, 2, 3, 4));
    rings.insert(receivers);
  }
  EXPECT_GT(rings.size(), 5);
}

TEST(Selection, TiesGoToTheLowerIndex) {
  const std::vector<Cost> costs{5, 1, 5, 1, 3};
  EXPECT_THAT(fittest(costs, 3), ElementsAre(1, 3, 4));
  EXPECT_THAT(least_fit(costs, 9), ElementsAre(0, 2, 4, 1, 3));
}

std::vector<double> shares_picked(const std::vector<Cost>& costs, Selection method) {
  constexpr int kPicks = 100'000;
  const Selector selector(costs, method, 2);
  Random random({1}, 0, Purpose::kBreeding);
  std::vector<double> shares(costs.size());
  for (int i = 0; i < kPicks; ++i) shares[selector.pick(random)] += 1.0 / kPicks;
  return shares;
}

TEST(Selection, ATournamentGoesByRank) {
  EXPECT_THAT(shares_picked({1000, 1, 2}, Selection::kTournament),
              testing::Pointwise(testing::DoubleNear(0.01), {1 / 9.0, 5 / 9.0, 3 / 9.0}));
}

TEST(Selection, TheRouletteGoesByTheLeadOverTheWorst) {
  EXPECT_THAT(shares_picked({1005, 1000, 1003}, Selection::kRoulette),
              testing::Pointwise(testing::DoubleNear(0.01), {0.1, 0.6, 0.3}));
}

TEST(Stopping, ATargetIsReachedFromEitherSide) {
  Progress progress;
  progress.latest.best = 10;
  StopConditions settings;
  settings.target = 11;
  EXPECT_EQ(stop_by_progress(settings, progress, false, false), StopReason::kTarget);
  EXPECT_EQ(stop_by_progress(settings, progress, true, false), StopReason::kNone);
}

TEST(Stopping, TheWalltimeLeavesRoomForACheckpoint) {
  StopConditions settings;
  settings.walltime = 3600;
  StopWatcher watcher(settings, Stopwatch(), [] { return false; });
  EXPECT_EQ(watcher.poll(1e6, 10), StopReason::kNone);
  EXPECT_EQ(watcher.poll(0, 1800), StopReason::kWalltime);
}

TEST(History, ThinsOutInVeryLongRuns) {
  EXPECT_TRUE(belongs_in_history(99'999));
  EXPECT_FALSE(belongs_in_history(100'001));
  EXPECT_TRUE(belongs_in_history(100'010));
  EXPECT_FALSE(belongs_in_history(1'000'010));
}

}  // namespace
}  // namespace Atoll
