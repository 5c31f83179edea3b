// A rank's workers, each on a thread of its own, and their queue of chunks. The thread that owns this object
// stays free to talk to the other ranks.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/tasks/worker.hpp"
#include "kernels/common/gpu.hpp"

namespace Atoll {

// While one prepares a chunk or waits for its last tasks, the other keeps the GPU busy.
inline constexpr int kWorkersPerGpu = 2;

// These divide a rank's resources among workers. The first gives each GPU a few, or else all threads to one.
std::vector<Placement> workers_by_device(const Placement& rank);
// The second gives each thread one, and leaves the GPUs unused.
std::vector<Placement> workers_by_thread(const Placement& rank);

class WorkerThreads {
 public:
  struct Status {
    std::vector<Bytes> results;  // delivered since the last call
    int unfinished_chunks = 0;   // queued, or being solved
  };

  explicit WorkerThreads(const std::vector<Placement>& workers);
  WorkerThreads(const WorkerThreads&) = delete;
  WorkerThreads& operator=(const WorkerThreads&) = delete;
  ~WorkerThreads() { stop(); }

  int size() const { return size_; }

  void submit(Chunk chunk);

  // Returns after `seconds`, or sooner once a chunk is finished that leaves fewer than `wake_below`
  // unfinished.
  void wait(double seconds, int wake_below);
  // Rethrows what a worker has thrown.
  Status poll();

  // Cancels the chunks in progress, and waits for the threads. Their last results remain to be polled.
  void stop();

 private:
  void work(const Placement& placement);

  int size_ = 0;
  gpu::HostBuffer<CancelFlag> cancel_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;  // guards the rest
  std::condition_variable changed_;
  std::deque<Chunk> queue_;
  Status status_;
  bool chunk_finished_ = false;
  std::exception_ptr failure_;
};

}  // namespace Atoll
