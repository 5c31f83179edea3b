// Stands in for mpi.cpp in a build without MPI.
#include "cluster/launcher.hpp"
#include "cluster/transport.hpp"

namespace Atoll {

// Each launched process would otherwise solve the whole problem alone.
std::unique_ptr<Transport> connect_to_launched_ranks(std::size_t /*max_piece_bytes*/) {
  const std::optional<Launch> launch = find_launch();
  if (!started_by_launcher() || (launch && launch->processes == 1)) return nullptr;
  throw InputError("this build has no MPI; start it without a launcher, or build it with -DATOLL_MPI=ON");
}

}  // namespace Atoll
