// The small parts of the support, cluster and engine layers.
#include <rapidcheck.h>

#include <map>
#include <numeric>
#include <set>

#include "cluster/limits.hpp"
#include "cluster/placement.hpp"
#include "engine/archipelago.hpp"
#include "engine/migration.hpp"
#include "engine/selection.hpp"
#include "engine/stopping.hpp"
#include "support/hash.hpp"
#include "support/input_file.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

TEST(Text, EveryEncodingAndLineEndGivesTheSameText) {
  for (const std::string& raw :
       {"é€\nb"s, "\xEF\xBB\xBFé€\r\nb"s, "\xE9\x80\rb"s, "\xFF\xFE\xE9\0\xAC\x20\r\0\n\0b\0"s,
        "\xFE\xFF\0\xE9\x20\xAC\0\n\0b"s, "\xE9\0\xAC\x20\n\0b\0"s, "\0\xE9\x20\xAC\0\n\0b"s}) {
    EXPECT_EQ(normalise_text(raw), "é€\nb");
  }
  EXPECT_EQ(normalise_text("\xFF\xFE\x3D\xD8\x00\xDE"s), "\U0001F600");
}

TEST(Text, OverlongFormsAndSurrogatesAreNotUtf8) {
  EXPECT_EQ(to_utf8("\xC0\xAF"), "À¯");
  EXPECT_EQ(to_utf8("\xED\xA1\xA1"), "í¡¡");
}

TEST(Text, AnyBytesBecomeUtf8ThatStaysAsItIs) {
  EXPECT_TRUE(rc::check([](const std::string& raw) { RC_ASSERT(to_utf8(to_utf8(raw)) == to_utf8(raw)); }));
}

TEST(Text, QuotingCutsBetweenCharacters) {
  EXPECT_EQ(quote(std::string(59, 'a') + "€b"), "'" + std::string(59, 'a') + "€...'");
  EXPECT_EQ(quote("a\x1B[2J"), "'a?[2J'");
}

TEST(Text, ANumberIsTheWholeTextAndFinite) {
  EXPECT_EQ(parse_real("+1.5e3"), 1500);
  EXPECT_EQ(parse_integer("-12"), -12);
  for (const char* const bad : {"", "1x", "1,5", "nan", "inf", "1e999", "+-1"}) {
    EXPECT_FALSE(parse_real(bad)) << bad;
  }
  EXPECT_FALSE(parse_integer("9223372036854775808"));
}

TEST(Bytes, AHugeCountIsRefusedBeforeAllocating) {
  const Bytes bytes = ByteWriter().put(std::uint64_t{1} << 61).put(0.0).take();
  EXPECT_THROW(ByteReader(bytes).get_array<double>(), RunError);
}

TEST(Hash, DependsOnOrderAndLength) {
  EXPECT_NE(Hash().add(1).add(2).value(), Hash().add(2).add(1).value());
  EXPECT_NE(Hash().add(Bytes(8)).value(), Hash().add(Bytes(1)).value());
}

TEST(OutputFile, AnAbandonedDraftLeavesTheOldFile) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.write("best", "old");
  OutputFile(path).write(bytes_of("new"s));
  EXPECT_EQ(read_text(path), "old");
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "best.part"));
}

TEST(InputFile, RefusesContentBeyondItsLimit) {
  const TemporaryFolder folder;
  EXPECT_REFUSED(read_text(folder.write("big", std::string(3 << 20, 'a')), 2 << 20), "limit of 2 MiB");
}

// The known answers that Philox's authors publish with Random123.
TEST(Philox, GivesTheKnownAnswers) {
  const Words zeros = philox({0, 0, 0, 0}, 0);
  EXPECT_THAT((std::array{zeros.a, zeros.b, zeros.c, zeros.d}),
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  const Words ones = philox({~0U, ~0U, ~0U, ~0U}, ~0ULL);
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

TEST(Placement, RanksShareCoresWithoutOversubscribing) {
  const CpuSet all(0xFF);
  EXPECT_EQ(share_cores(all, {all}), 8);
  EXPECT_EQ(share_cores(all, {all, all, all}), 2);
  EXPECT_EQ(share_cores(CpuSet(0x0F), {CpuSet(0x0F), CpuSet(0xF0)}), 4);
  EXPECT_EQ(share_cores(CpuSet(1), {CpuSet(1), CpuSet(1)}), 1);
}

TEST(Placement, GpusAreSharedOutByRankWithinTheNode) {
  EXPECT_THAT(share_gpus(4, 1, 0), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(share_gpus(4, 2, 1), ElementsAre(2, 3));
  EXPECT_THAT(share_gpus(4, 3, 0), ElementsAre(0));
  EXPECT_THAT(share_gpus(2, 4, 3), ElementsAre(1));
}

TEST(Limits, TheTightestControlGroupAboveTheProcessCounts) {
  const TemporaryFolder groups;
  std::filesystem::create_directories(groups.path() / "job/step");
  std::filesystem::create_directories(groups.path() / "memory/job");
  groups.write("job/memory.max", "4096\n");
  groups.write("job/cpu.max", "250000 100000\n");
  groups.write("job/step/memory.max", "max\n");
  groups.write("job/step/cpu.max", "max 100000\n");
  groups.write("memory/job/memory.limit_in_bytes", "512\n");
  const auto limits_in = [&](const char* membership) {
    const Limits limits = control_group_limits(groups.write("membership", membership), groups.path());
    return std::pair(limits.cores, limits.memory);
  };
  EXPECT_EQ(limits_in("0::/job/step\n"), std::pair(3.0, 4096.0));
  EXPECT_EQ(limits_in("7:memory:/job\n"), std::pair(Limits().cores, 512.0));
  EXPECT_EQ(limits_in("0::/\n"), std::pair(Limits().cores, Limits().memory));
}

TEST(Threads, AnExceptionOnAnyThreadReachesTheCaller) {
  EXPECT_REFUSED(in_parallel(3,
                             [](int thread) {
                               if (thread == 2) throw InputError("from the third");
                             }),
                 "from the third");
}

TEST(Archipelago, EveryIslandHasOneLeaderAndEveryRankAnIsland) {
  for (int islands = 1; islands <= 9; ++islands) {
    for (int ranks = 1; ranks <= 9; ++ranks) {
      std::vector<int> leaders(islands);
      for (int rank = 0; rank < ranks; ++rank) {
        const Archipelago archipelago(islands, 100, ranks, rank);
        EXPECT_GE(archipelago.held().size(), 1);
        for (int island = 0; island < islands; ++island) {
          EXPECT_EQ(archipelago.held().contains(island), archipelago.crew(island).contains(rank));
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
  progress.now.best = 10;
  StopSettings settings;
  settings.target = 11;
  EXPECT_EQ(stop_by_progress(settings, progress, false, false), Stop::kTarget);
  EXPECT_EQ(stop_by_progress(settings, progress, true, false), Stop::kNone);
}

TEST(Stopping, TheWalltimeLeavesRoomForACheckpoint) {
  StopSettings settings;
  settings.walltime = 3600;
  StopWatcher watcher(settings, Stopwatch(), "");
  EXPECT_EQ(watcher.poll(1e6, 10), Stop::kNone);
  EXPECT_EQ(watcher.poll(0, 1800), Stop::kWalltime);
}

TEST(History, ThinsOutInVeryLongRuns) {
  EXPECT_TRUE(belongs_in_history(99'999));
  EXPECT_FALSE(belongs_in_history(100'001));
  EXPECT_TRUE(belongs_in_history(100'010));
  EXPECT_FALSE(belongs_in_history(1'000'010));
}

}  // namespace
}  // namespace Atoll
