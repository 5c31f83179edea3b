// The ranks of an mpi4py communicator. The module itself links no MPI, so it serves whichever mpi4py has.
#pragma once

#include "cluster/communicator.hpp"
#include "python/src/module.hpp"

namespace Atoll::python {

// Takes an atoll._ranks.Ranks, which must outlive the result, or None for this process alone.
Communicator communicator_from(nb::handle ranks);

}  // namespace Atoll::python
