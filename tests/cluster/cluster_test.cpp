// Cores, GPUs and threads. Messages between ranks are tested by communicator_check.cpp.
#include "cluster/limits.hpp"
#include "cluster/placement.hpp"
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

}  // namespace
}  // namespace Atoll
