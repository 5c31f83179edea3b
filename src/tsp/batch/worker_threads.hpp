// A rank's batch workers, each on a thread of its own, and their queue of chunks. The thread that owns this
// object stays free to talk to the other ranks.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "cluster/placement.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/tsp/batch/run.hpp"
#include "tsp/batch/task.hpp"

namespace Atoll::tsp {

class WorkerThreads {
 public:
  struct Status {
    std::vector<Solution> solutions;  // found since the last call
    int unfinished_chunks = 0;        // queued, or being solved
  };

  explicit WorkerThreads(const Placement& placement);
  WorkerThreads(const WorkerThreads&) = delete;
  WorkerThreads& operator=(const WorkerThreads&) = delete;
  ~WorkerThreads() { stop(); }

  int size() const { return size_; }

  void submit(std::vector<PendingTask> chunk);

  // Returns after `seconds`, or sooner once a chunk is finished that leaves fewer than `wake_below`
  // unfinished. Rethrows what a worker has thrown.
  Status poll(double seconds, int wake_below);

  // Cancels the runs in progress, and waits for the threads. Their last solutions remain to be polled.
  void stop();

 private:
  void work(const Placement& placement);

  int size_ = 0;
  gpu::HostBuffer<CancelFlag> cancel_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;  // guards the rest
  std::condition_variable changed_;
  std::deque<std::vector<PendingTask>> queue_;
  Status status_;
  bool chunk_finished_ = false;
  std::exception_ptr failure_;
};

}  // namespace Atoll::tsp
