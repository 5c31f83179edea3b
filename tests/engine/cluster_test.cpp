// Cores, GPUs and threads. Messages between ranks are tested by communicator_check.cpp.
#include "cluster/cores.hpp"
#include "cluster/gpu_sharing.hpp"
#include "cluster/limits.hpp"
#include "cluster/threads.hpp"
#include "io/output_file.hpp"
#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

using testing::ElementsAre;

TEST(Placement, RanksShareCoresWithoutOversubscribing) {
  const CpuSet all(0xFF);
  EXPECT_EQ(share_cores(all, {all}), 8);
  EXPECT_EQ(share_cores(all, {all, all, all}), 2);
  EXPECT_EQ(share_cores(CpuSet(0x0F), {CpuSet(0x0F), CpuSet(0xF0)}), 4);
  EXPECT_EQ(share_cores(CpuSet(1), {CpuSet(1), CpuSet(1)}), 1);
}

// A word for each rank, with a letter for each card.
std::vector<std::string> shared_out(const std::vector<std::string>& ranks, std::optional<int> limit = {}) {
  std::vector<Cards> visible(ranks.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    for (const char letter : ranks[rank]) visible[rank].push_back({letter});
  }
  std::vector<std::string> words;
  for (const Cards& cards : share_gpus(visible, limit)) {
    words.emplace_back();
    for (const gpu::Uuid& card : cards) words.back() += card.front();
  }
  return words;
}

TEST(Placement, RanksThatSeeTheSameGpusShareThemOut) {
  EXPECT_THAT(shared_out({"ABCD"}), ElementsAre("ABCD"));
  EXPECT_THAT(shared_out({"ABCD", "ABCD"}), ElementsAre("AB", "CD"));
  EXPECT_THAT(shared_out({"ABCD", "ABCD", "ABCD"}), ElementsAre("A", "B", "CD"));
  EXPECT_THAT(shared_out({"AB", "AB", "AB", "AB"}), ElementsAre("A", "B", "A", "B"));
}

TEST(Placement, RanksThatSeeDifferentGpusLeaveNoneIdle) {
  EXPECT_THAT(shared_out({"AB", "CD"}), ElementsAre("AB", "CD"));
  EXPECT_THAT(shared_out({"AB", "A"}), ElementsAre("B", "A"));
  EXPECT_THAT(shared_out({"AB", "BA", "CD", "CD", ""}), ElementsAre("A", "B", "C", "D", ""));
}

TEST(Placement, ANodeTakesNoMoreGpusThanWereAskedFor) {
  EXPECT_THAT(shared_out({"ABCDEFGH"}, 2), ElementsAre("AB"));
  EXPECT_THAT(shared_out({"ABCDEFGH", "ABCDEFGH"}, 3), ElementsAre("A", "BC"));
  EXPECT_THAT(shared_out({"ABCD", "ABCD", "ABCD"}, 2), ElementsAre("A", "B", "A"));
  EXPECT_THAT(shared_out({"ABC", "D"}, 4), ElementsAre("ABC", "D"));
  EXPECT_THAT(shared_out({"AB", "CD"}, 1), ElementsAre("A", "C"));
}

TEST(Placement, TorquesFileNamesCardsInTheOrderOfTheBus) {
  std::vector<gpu::Device> devices(3);
  devices[0].pci_address = 9;
  const char* const file =
      "my-gpu1.site-gpu0\nmy-gpu1.site-gpu2\r\nmy-gpu10-gpu1\nall-gpu4\nall-gpu5\nall-gpu6\n";
  EXPECT_THAT(devices_in_gpu_file(file, "my-gpu1", devices), ElementsAre(1, 0));
  EXPECT_THAT(devices_in_gpu_file(file, "my-gpu10.site", devices), ElementsAre(2));
  EXPECT_THAT(devices_in_gpu_file(file, "all", devices), ElementsAre(1, 2, 0));
  EXPECT_THAT(devices_in_gpu_file(file, "other", devices), ElementsAre());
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

}  // namespace
}  // namespace Atoll
