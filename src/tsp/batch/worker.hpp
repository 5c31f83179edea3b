// What a chunk of independent problems is solved with: one GPU, or some of a rank's threads.
#pragma once

#include <functional>
#include <memory>

#include "cluster/placement.hpp"
#include "kernels/tsp/batch/run.hpp"
#include "support/bytes.hpp"

namespace Atoll::tsp {

// It is made and used on one thread.
class Worker {
 public:
  // The placement is this worker's own, with one GPU at most.
  Worker(Placement placement, const CancelFlag& cancel);

  const Placement& placement() const { return placement_; }
  bool is_cancelled() const { return cancel_.is_set(); }

  RunPool& pool_for_small_runs() const { return *pool_; }
  RunPool& pool_for_large_runs() const { return lockstep_pool_ ? *lockstep_pool_ : *pool_; }

 private:
  Placement placement_;
  const CancelFlag& cancel_;
  std::unique_ptr<RunPool> pool_;
  std::unique_ptr<RunPool> lockstep_pool_;  // on a GPU only
};

// Takes a message with some of a chunk's results.
using Deliver = std::function<void(Bytes)>;
// Delivers its results as they are found. Once the worker is cancelled, it leaves the rest unsolved.
using Chunk = std::function<void(const Worker&, const Deliver&)>;

}  // namespace Atoll::tsp
