// Shares a set of tasks among ranks and workers. They solve in the background, and many times a second the
// ranks tell each other how many chunks they can take. All then cut the same chunks from the front of what is
// left, so no rank directs the others. Chunks shrink towards the end, so that all finish together (guided
// self-scheduling).
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cluster/communicator.hpp"
#include "engine/options.hpp"
#include "engine/tasks/worker_threads.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

// The limits on the total weight of a chunk, which has at least one task all the same.
struct ChunkWeights {
  std::int64_t min;
  std::int64_t max;
};

// Tasks can be solved independently, and are known by their indices.
struct TaskSet {
  // For each task, 0 if it is solved already. The same on every rank.
  std::vector<std::int32_t> weights;
  ChunkWeights chunk_weights;
  // Called with rising indices, for the tasks that this rank is to solve.
  std::function<Chunk(const std::vector<std::int64_t>& indices)> make_chunk;
  bool deliver_to_all_ranks = false;  // rather than to the root rank alone
};

class Scheduler {
 public:
  struct Round {
    std::vector<Bytes> results;           // those that are new
    StopReason stop = StopReason::kNone;  // kConverged once every task is solved
  };

  // The workers must be idle, and must outlive the scheduler. They can serve another afterwards, unless a
  // stop was requested.
  Scheduler(Communicator& communicator, WorkerThreads& workers, TaskSet tasks);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  // Stops the workers if they may still have chunks.
  ~Scheduler();

  // Collective. Waits a moment for results, and hands out more work. If any rank asks for a stop, all stop.
  // No round may follow one that reports a stop.
  Round next_round(StopReason requested);

 private:
  struct RankStatus {
    StopReason stop;
    int workers;
    int unfinished_chunks;
    ChunkWeights chunk_weights;
  };

  double round_seconds() const;
  void hand_out_chunks(std::vector<RankStatus> ranks);
  void hand_out_chunk(int rank, std::int64_t weight);
  std::vector<Bytes> gather(const std::vector<Bytes>& mine) const;

  Communicator& communicator_;
  WorkerThreads& workers_;
  TaskSet tasks_;
  std::int64_t next_index_ = 0;
  std::int64_t total_weight_;
  std::int64_t remaining_weight_;  // from next_index_ on
  Stopwatch since_start_;
  bool finished_ = false;
};

}  // namespace Atoll
