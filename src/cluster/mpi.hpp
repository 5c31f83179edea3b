// Runs Atoll on ranks that the caller's program has started. Installed only with a build that has MPI.
#pragma once

#include <mpi.h>

#include <memory>

namespace Atoll {

class Communicator;

// Collective. The caller has initialised MPI, with MPI_THREAD_FUNNELED or higher, and finalises it. Atoll
// works on a duplicate of `ranks`, so its messages never meet the caller's. The result serves one call at a
// time.
std::shared_ptr<Communicator> adopt_communicator(MPI_Comm ranks);

}  // namespace Atoll
