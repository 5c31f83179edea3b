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

  // As RunPool::evolve. Each run goes to the pool that suits it.
  std::vector<RunOutcome> evolve(const std::vector<RunSpec>& runs) const;

 private:
  std::unique_ptr<RunPool> pool_;
  std::unique_ptr<RunPool> small_runs_pool_;  // only on a GPU without a watchdog
};

}  // namespace Atoll::tsp
