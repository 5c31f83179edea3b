// A replica on the CPU. Each thread is a team of one lane, and takes pairs one at a time.
#pragma once

#include <memory>

#include "kernels/tsp/eax/replica.hpp"

namespace Atoll::tsp {

// Only the graph, the sizes and the entropy table of `shape` are read; their arrays must outlive the
// replica.
std::unique_ptr<Replica> make_cpu_replica(const Population& shape, int threads);

// The order of the graph's cities that any replica of this shape gives an individual at first.
std::vector<int> initial_tour(const Population& shape, const RandomKey& random_key, int individual);

}  // namespace Atoll::tsp
