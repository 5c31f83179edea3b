// The instances of a batch as work for the scheduler.
#pragma once

#include <cstdint>
#include <vector>

#include "tsp/batch/scheduler.hpp"
#include "tsp/batch/task.hpp"

namespace Atoll::tsp {

// What an instance counts for in a chunk: about its cities.
std::int32_t scheduling_weight(const Instance& instance);
ChunkWeights instance_chunk_weights(const Placement& placement);

// Its messages are solutions, as put_solution writes them.
//
// Most runs go to a RunPool, which evolves them side by side. A run that is too large a part of the work for
// that is evolved by itself on the whole device, as a single instance is. Both ways give the same tour.
Chunk chunk_of_instances(std::vector<PendingTask> tasks);

}  // namespace Atoll::tsp
