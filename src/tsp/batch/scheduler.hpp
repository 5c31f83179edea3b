// Shares a workload among ranks and workers. They solve in the background, and many times a second the
// ranks tell each other how many chunks they can take. All then cut the same chunks from the front of what is
// left, so no rank directs the others. Chunks shrink towards the end, so that all finish together (guided
// self-scheduling).
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cluster/communicator.hpp"
#include "engine/settings.hpp"
#include "support/stopwatch.hpp"
#include "tsp/batch/worker_threads.hpp"

namespace Atoll::tsp {

// The limits on the total weight of a chunk, which has at least one problem all the same.
struct ChunkWeights {
  std::int64_t min;
  std::int64_t max;
};

// Problems that can be solved independently, known by their indices.
struct Workload {
  // For each problem, 0 if it is solved already. The same on every rank.
  std::vector<std::int32_t> weights;
  ChunkWeights chunk_weights;
  // Called with rising indices, for the problems that this rank is to solve.
  std::function<Chunk(const std::vector<std::int64_t>& indices)> make_chunk;
  bool deliver_to_all_ranks = false;  // rather than to the root rank alone
};

class Scheduler {
 public:
  struct Round {
    std::vector<Bytes> messages;          // for each rank, its new messages end to end
    StopReason stop = StopReason::kNone;  // kConverged once every problem is solved
  };

  // The workers must be idle, and must outlive the scheduler. They can serve another afterwards, unless a
  // stop was requested.
  Scheduler(Communicator& communicator, WorkerThreads& workers, Workload workload);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  // Stops the workers if they may still have chunks.
  ~Scheduler();

  // Collective. Waits a moment for messages, and hands out more work. If any rank asks for a stop, all stop.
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
  Workload workload_;
  std::int64_t next_index_ = 0;
  std::int64_t total_weight_;
  std::int64_t remaining_weight_;  // from next_index_ on
  Stopwatch since_start_;
  bool finished_ = false;
};

}  // namespace Atoll::tsp
