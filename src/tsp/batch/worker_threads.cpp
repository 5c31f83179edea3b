#include "tsp/batch/worker_threads.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "tsp/batch/worker.hpp"

namespace Atoll::tsp {
namespace {

// While one prepares a chunk or waits for its last runs, the other keeps the GPU busy.
constexpr int kWorkersPerGpu = 2;

// Divides a rank's resources among its workers.
std::vector<Placement> worker_placements(const Placement& rank) {
  if (!rank.on_gpu()) return {rank};
  std::vector<Placement> workers;
  for (const int gpu : rank.gpus) {
    Placement worker = rank;
    worker.gpus = {gpu};
    worker.threads = std::max(1, rank.threads / static_cast<int>(rank.gpus.size()) / kWorkersPerGpu);
    worker.gpu_memory /= kWorkersPerGpu;
    workers.insert(workers.end(), kWorkersPerGpu, worker);
  }
  return workers;
}

}  // namespace

WorkerThreads::WorkerThreads(const Placement& placement) {
  if (placement.on_gpu()) gpu::select(placement.gpus.front());
  cancel_ = {1, /*pinned=*/placement.on_gpu()};
  cancel_[0] = {};
  const std::vector<Placement> workers = worker_placements(placement);
  size_ = static_cast<int>(workers.size());
  try {
    for (const Placement& worker : workers) threads_.emplace_back(&WorkerThreads::work, this, worker);
  } catch (...) {
    stop();
    throw;
  }
}

void WorkerThreads::submit(std::vector<PendingTask> chunk) {
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(chunk));
  ++status_.unfinished_chunks;
  changed_.notify_all();
}

WorkerThreads::Status WorkerThreads::poll(double seconds, int wake_below) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] {
    return failure_ || status_.unfinished_chunks == 0 ||
           (chunk_finished_ && status_.unfinished_chunks < wake_below);
  });
  if (failure_) std::rethrow_exception(failure_);
  chunk_finished_ = false;
  return {std::exchange(status_.solutions, {}), status_.unfinished_chunks};
}

void WorkerThreads::stop() {
  {
    const std::lock_guard lock(mutex_);
    cancel_[0].set();
    changed_.notify_all();
  }
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void WorkerThreads::work(const Placement& placement) {
  const auto deliver = [&](std::vector<Solution> solutions) {
    const std::lock_guard lock(mutex_);
    std::ranges::move(solutions, std::back_inserter(status_.solutions));
  };
  const auto take_chunk = [&] {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !queue_.empty() || cancel_[0].is_set(); });
    if (cancel_[0].is_set()) return std::vector<PendingTask>();
    std::vector<PendingTask> chunk = std::move(queue_.front());
    queue_.pop_front();
    return chunk;
  };
  try {
    BatchWorker worker(placement, cancel_[0]);
    for (std::vector<PendingTask> chunk = take_chunk(); !chunk.empty(); chunk = take_chunk()) {
      worker.solve(chunk, deliver);
      const std::lock_guard lock(mutex_);
      --status_.unfinished_chunks;
      chunk_finished_ = true;
      changed_.notify_all();
    }
  } catch (...) {
    const std::lock_guard lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace Atoll::tsp
