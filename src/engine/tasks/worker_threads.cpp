#include "engine/tasks/worker_threads.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace Atoll {

std::vector<Placement> workers_by_device(const Placement& rank) {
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

std::vector<Placement> workers_by_thread(const Placement& rank) {
  Placement worker = rank;
  worker.gpus = {};
  worker.threads = 1;
  worker.host_memory /= rank.threads;
  std::vector<Placement> workers(rank.threads, worker);
  return workers;
}

WorkerThreads::WorkerThreads(const std::vector<Placement>& workers)
    : size_(static_cast<int>(workers.size())) {
  const Placement& placement = workers.front();
  if (placement.on_gpu()) gpu::select(placement.gpus.front());
  cancel_ = {1, /*pinned=*/placement.on_gpu()};
  cancel_[0] = {};
  try {
    for (const Placement& worker : workers) threads_.emplace_back(&WorkerThreads::work, this, worker);
  } catch (...) {
    stop();
    throw;
  }
}

void WorkerThreads::submit(Chunk chunk) {
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(chunk));
  ++status_.unfinished_chunks;
  changed_.notify_all();
}

void WorkerThreads::wait(double seconds, int wake_below) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] {
    return failure_ || status_.unfinished_chunks == 0 ||
           (chunk_finished_ && status_.unfinished_chunks < wake_below);
  });
  chunk_finished_ = false;
}

WorkerThreads::Status WorkerThreads::poll() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return {std::exchange(status_.results, {}), status_.unfinished_chunks};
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
  const auto deliver = [&](Bytes result) {
    const std::lock_guard lock(mutex_);
    status_.results.push_back(std::move(result));
  };
  const auto take_chunk = [&] {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !queue_.empty() || cancel_[0].is_set(); });
    if (cancel_[0].is_set()) return Chunk();
    Chunk chunk = std::move(queue_.front());
    queue_.pop_front();
    return chunk;
  };
  try {
    if (placement.on_gpu()) gpu::select(placement.gpus.front());
    Worker worker(placement, cancel_[0]);
    while (const Chunk chunk = take_chunk()) {
      chunk(worker, deliver);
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

}  // namespace Atoll
