#include "tsp/batch/worker.hpp"

#include <utility>

#include "kernels/common/gpu.hpp"
#include "tsp/batch/cpu_run_pool.hpp"

namespace Atoll::tsp {

Worker::Worker(Placement placement, const CancelFlag& cancel)
    : placement_(std::move(placement)), cancel_(cancel) {
  // The other half of the memory is for the graphs, and for a run that is evolved by itself. A pool takes
  // none until it is used.
  if (placement_.on_gpu()) {
    gpu::select(placement_.gpus.front());
    pool_ = make_gpu_run_pool(placement_.gpu_memory / 2, cancel);
    lockstep_pool_ = make_lockstep_pool(placement_.gpu_memory / 2, cancel);
  } else {
    pool_ = make_cpu_run_pool(placement_.threads, placement_.host_memory / 2, cancel);
  }
}

}  // namespace Atoll::tsp
