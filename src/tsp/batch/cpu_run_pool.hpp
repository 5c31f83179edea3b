// A pool of runs on the CPU, each on one thread.
#pragma once

#include <memory>

#include "kernels/tsp/batch/run.hpp"

namespace Atoll::tsp {

// The populations take at most `max_bytes`, unless one alone needs more.
std::unique_ptr<RunPool> make_cpu_run_pool(int threads, std::size_t max_bytes, const CancelFlag& cancel);

}  // namespace Atoll::tsp
