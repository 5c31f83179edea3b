// Shares a batch among ranks and workers. They solve in the background, and several times a second the ranks
// tell each other how many chunks they can take. All then cut the same chunks from the front of what is left,
// so no rank directs the others. Chunks shrink towards the end, so that all finish together (guided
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

// What an instance counts for in a chunk: about its cities.
std::int32_t scheduling_weight(const Instance& instance);

class BatchScheduler {
 public:
  // Called with rising indices, for the instances that this rank is to solve.
  using Fetch = std::function<PendingTask(std::int64_t index)>;

  struct Round {
    std::vector<Solution> solutions;      // new ones from all ranks, on the root rank only
    StopReason stop = StopReason::kNone;  // kConverged once every instance is solved
  };

  // `weights` has an entry for each instance, 0 for one that is solved already, and is the same on every
  // rank.
  BatchScheduler(Communicator& communicator, const Placement& placement, std::vector<std::int32_t> weights,
                 Fetch fetch);

  // Collective. Waits a moment for solutions, and hands out more work. If any rank asks for a stop, all stop.
  // No round may follow one that reports a stop.
  Round next_round(StopReason requested);

 private:
  struct RankStatus {
    StopReason stop;
    int workers;
    int unfinished_chunks;
    std::int64_t min_chunk_weight;
    std::int64_t max_chunk_weight;
  };

  double round_seconds() const;
  void hand_out_chunks(std::vector<RankStatus> ranks);
  void hand_out_chunk(int rank, std::int64_t weight);
  std::vector<Solution> gather(const std::vector<Solution>& mine) const;

  Communicator& communicator_;
  const Placement& placement_;
  std::vector<std::int32_t> weights_;
  Fetch fetch_;
  std::int64_t next_index_ = 0;
  std::int64_t total_weight_;
  std::int64_t remaining_weight_;  // from next_index_ on
  Stopwatch since_start_;
  WorkerThreads workers_;
};

}  // namespace Atoll::tsp
