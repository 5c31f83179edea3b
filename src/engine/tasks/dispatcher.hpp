// Hands a stream of tasks from the root rank to whichever worker of any rank is free. Unlike a Scheduler's,
// these tasks are not known in advance, and may take anything from microseconds to days.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "cluster/communicator.hpp"
#include "engine/options.hpp"
#include "engine/tasks/worker_threads.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

// A round is collect() and then hand_out(). Both are collective.
class Dispatcher {
 public:
  // A chunk must deliver one result for each of its tasks, unless it is cancelled.
  using MakeChunk = std::function<Chunk(std::vector<Bytes> tasks)>;

  struct Returns {
    std::vector<Bytes> results;           // on the root rank
    StopReason stop = StopReason::kNone;  // likewise: the weightiest that any rank asks for
  };

  // A rank may have no workers, as long as some rank has. With `prefers_large_chunks`, the free workers share
  // all tasks that wait.
  Dispatcher(Communicator& communicator, const std::vector<Placement>& workers, MakeChunk make_chunk,
             bool prefers_large_chunks);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  ~Dispatcher();

  // On the root rank. Tasks start in the order of their coming.
  void add(Bytes task) { waiting_.push_back(std::move(task)); }

  void drop_waiting() { waiting_.clear(); }

  // Waits a moment for results. `requested` is asked afterwards.
  Returns collect(const std::function<StopReason()>& requested);
  // Returns the root rank's news on every rank.
  Bytes hand_out(ByteView news);

  // Collective, in place of collect(). Cancels the tasks in progress, and returns the last results.
  std::vector<Bytes> finish();

 private:
  struct RankStatus {
    StopReason stop = StopReason::kNone;
    int free_workers = 0;
    double busy_seconds = 0;  // of all its workers together, in this round
  };

  Returns gather(const RankStatus& mine, const std::vector<Bytes>& results);
  double task_seconds() const;
  std::size_t chunk_size(int free_workers) const;

  Communicator& communicator_;
  MakeChunk make_chunk_;
  bool prefers_large_chunks_;
  std::optional<WorkerThreads> workers_;
  double round_seconds_ = 0;
  Stopwatch since_hand_out_;
  int busy_workers_ = 0;

  // On the root rank.
  std::deque<Bytes> waiting_;
  std::vector<int> free_workers_;  // by rank
  double busy_seconds_ = 0;
  std::int64_t results_ = 0;
};

}  // namespace Atoll
