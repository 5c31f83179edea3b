#include "app/run/run_folder.hpp"

#include "tests/common/testing.hpp"

namespace Atoll {
namespace {

TEST(RunFolder, IsHeldAgainstOtherRunsUntilItsOwnerGoes) {
  const TemporaryFolder folder;
  {
    const RunFolder held(folder.path(), "tsp", {}, Reuse::kRefuse);
    EXPECT_REFUSED(RunFolder(folder.path(), "tsp", {}, Reuse::kOverwrite),
                   "another run is using this folder");
  }
  EXPECT_NO_THROW(RunFolder(folder.path(), "tsp", {}, Reuse::kRefuse));
}

TEST(RunFolder, ARefusalReleasesTheLock) {
  const TemporaryFolder folder;
  folder.write("result.json", "{}");
  EXPECT_REFUSED(RunFolder(folder.path(), "tsp", {}, Reuse::kRefuse), "this folder holds a run");
  EXPECT_NO_THROW(RunFolder(folder.path(), "tsp", {}, Reuse::kOverwrite));
}

}  // namespace
}  // namespace Atoll
