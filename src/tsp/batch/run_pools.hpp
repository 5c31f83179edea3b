// The tools of a worker that evolves many runs side by side.
#pragma once

#include <memory>

#include "engine/tasks/worker.hpp"
#include "kernels/tsp/batch/run.hpp"

namespace Atoll::tsp {

// The share of a worker's memory that a pool may take. The rest is for the graphs, and for a run that is
// evolved by itself.
inline constexpr double kPoolShareOfMemory = 0.5;

// A pool takes no memory until it is used.
class RunPools {
 public:
  explicit RunPools(const Worker& worker);

  RunPool& for_small_runs() const { return *pool_; }
  RunPool& for_large_runs() const { return lockstep_pool_ ? *lockstep_pool_ : *pool_; }

 private:
  std::unique_ptr<RunPool> pool_;
  std::unique_ptr<RunPool> lockstep_pool_;  // only on a GPU without a watchdog
};

}  // namespace Atoll::tsp
