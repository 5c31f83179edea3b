// What a chunk of independent tasks is solved with: one GPU, or some of a rank's threads.
#pragma once

#include <any>
#include <functional>
#include <memory>

#include "cluster/placement.hpp"
#include "kernels/common/cancel_flag.hpp"
#include "support/bytes.hpp"

namespace Atoll {

// It is made and used on one thread, whose current GPU is the worker's.
class Worker {
 public:
  // The placement is this worker's own, with one GPU at most.
  Worker(Placement placement, const CancelFlag& cancel) : placement_(std::move(placement)), cancel_(cancel) {}

  const Placement& placement() const { return placement_; }
  // Kernels may poll it too.
  const CancelFlag& cancel_flag() const { return cancel_; }
  bool is_cancelled() const { return cancel_.is_set(); }

  // What tasks keep from chunk to chunk, such as device memory. It is made at first use, from this worker.
  template <class Tools>
  Tools& tools() {
    if (tools_.type() != typeid(std::shared_ptr<Tools>)) tools_ = std::make_shared<Tools>(*this);
    return *std::any_cast<std::shared_ptr<Tools>&>(tools_);
  }

 private:
  Placement placement_;
  const CancelFlag& cancel_;
  std::any tools_;
};

// Takes a task's result, on any thread.
using Deliver = std::function<void(Bytes)>;

// Solves some tasks, and delivers each result as it is found. Once the worker is cancelled, it leaves the
// rest.
using Chunk = std::function<void(Worker&, const Deliver&)>;

}  // namespace Atoll
