#include "cluster/threads.hpp"

#include <omp.h>

#include <atomic>
#include <exception>
#include <utility>

#include "cluster/cores.hpp"
#include "kernels/common/gpu.hpp"

namespace Atoll {

void in_parallel(int threads, const std::function<void(int)>& body) {
  if (threads == 1) return body(0);
  std::vector<std::exception_ptr> failures(threads);
  // A loop, because OMP_THREAD_LIMIT may grant fewer threads than were asked for.
#pragma omp parallel num_threads(threads)
  for (int thread = omp_get_thread_num(); thread < threads; thread += omp_get_num_threads()) {
    try {
      if (thread_local bool is_widened = false; !std::exchange(is_widened, true)) widen_openmp_binding();
      body(thread);
    } catch (...) {
      failures[thread] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void parallel_for(int threads, std::int64_t count, const std::function<void(std::int64_t, int)>& body) {
  std::atomic<std::int64_t> next = 0;
  in_parallel(count > 1 ? threads : 1, [&](int thread) {
    for (std::int64_t item = next++; item < count; item = next++) body(item, thread);
  });
}

void release_threads() { omp_pause_resource_all(omp_pause_soft); }

void on_each_gpu(const std::vector<int>& gpus, const std::function<void(int)>& body) {
  if (gpus.empty()) return;
  in_parallel(static_cast<int>(gpus.size()), [&](int worker) {
    gpu::select(gpus[worker]);
    body(worker);
  });
}

}  // namespace Atoll
