// Stands in for mpi.cpp in a build without MPI.
#include <string_view>

#include "cluster/launcher.hpp"
#include "cluster/transport.hpp"

namespace Atoll {
namespace {

bool launched_alone() {
  constexpr std::array kRankCounts{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                   "SLURM_STEP_NUM_TASKS"};
  for (const char* const name : kRankCounts) {
    if (const char* const count = std::getenv(name)) return std::string_view(count) == "1";
  }
  return false;
}

}  // namespace

// Each launched process would otherwise solve the whole problem alone.
std::unique_ptr<Transport> connect_to_launched_ranks(std::size_t /*max_piece_bytes*/) {
  if (!started_by_launcher() || launched_alone()) return nullptr;
  throw InputError("this build has no MPI; start it without a launcher, or build it with -DATOLL_MPI=ON");
}

}  // namespace Atoll
