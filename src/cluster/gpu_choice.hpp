// Finds the GPUs that a rank may use, and opens them.
#pragma once

#include "cluster/placement.hpp"

namespace Atoll {

struct GpuChoice {
  std::vector<int> gpus;   // one worker each; empty on every rank or on none
  std::size_t memory = 0;  // the least that one of this rank's workers may count on
  std::string reason;      // why these, or why none
  std::vector<std::string> warnings = {};
};

// Collective. Throws InputError if the request insists on GPUs and a rank has none.
GpuChoice choose_gpus(Communicator& communicator, const PlacementRequest& request, const GpuRuntime& runtime);

}  // namespace Atoll
