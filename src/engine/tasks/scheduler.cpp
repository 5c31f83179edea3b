#include "engine/tasks/scheduler.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace Atoll {
namespace {

// A round's messages take time from the workers, so rounds are long while much is left. Towards the end they
// shorten as the chunks do, so that a chunk in reserve always lasts until the next.
constexpr double kMinRoundSeconds = 0.015;
constexpr double kMaxRoundSeconds = 0.1;
constexpr double kRoundsToTheEnd = 8;

// A chunk is a worker's fair share of what is left, divided by one of these. A rank cannot pass its reserve
// on to a faster one, so among ranks the chunks are smaller.
constexpr int kChunksPerShare = 2;
constexpr int kChunksPerShareAmongRanks = 4;

// The chunks that a rank holds in reserve, which save its workers the wait for the next round.
int reserve_for(int workers) { return divide_up(workers, 2); }

}  // namespace

Scheduler::Scheduler(Communicator& communicator, WorkerThreads& workers, TaskSet tasks)
    : communicator_(communicator),
      workers_(workers),
      tasks_(std::move(tasks)),
      total_weight_(std::reduce(tasks_.weights.begin(), tasks_.weights.end(), std::int64_t{0})),
      remaining_weight_(total_weight_) {
  communicator_.set_waiting(Waiting::kSleeping);  // the workers need the cores
}

Scheduler::~Scheduler() {
  if (!finished_) workers_.stop();
  communicator_.set_waiting(Waiting::kSpinning);
}

Scheduler::Round Scheduler::next_round(StopReason requested) {
  // A rank that came early would have to wait for the others, so it does that only if it has nothing to do.
  const int wake_below = communicator_.size() == 1 ? workers_.size() + reserve_for(workers_.size()) : 0;
  workers_.wait(requested == StopReason::kNone ? round_seconds() : 0, wake_below);
  communicator_.barrier();
  WorkerThreads::Status status = workers_.poll();
  const std::vector<RankStatus> ranks = communicator_.all_gather_values(
      RankStatus{requested, workers_.size(), status.unfinished_chunks, tasks_.chunk_weights});

  const bool all_idle = std::ranges::max(ranks, {}, &RankStatus::unfinished_chunks).unfinished_chunks == 0;
  finished_ = all_idle && remaining_weight_ == 0;
  const StopReason stop =
      finished_ ? StopReason::kConverged : std::ranges::max(ranks, {}, &RankStatus::stop).stop;
  if (stop != StopReason::kNone && !finished_) {
    workers_.stop();
    std::ranges::move(workers_.poll().results, std::back_inserter(status.results));
  }
  Round round{gather(status.results), stop};
  if (stop == StopReason::kNone) hand_out_chunks(ranks);
  return round;
}

double Scheduler::round_seconds() const {
  const auto handed_out = static_cast<double>(total_weight_ - remaining_weight_);
  if (communicator_.size() == 1 || handed_out == 0) return kMinRoundSeconds;
  const double seconds_left = since_start_.seconds() * static_cast<double>(remaining_weight_) / handed_out;
  return std::clamp(seconds_left / kRoundsToTheEnd, kMinRoundSeconds, kMaxRoundSeconds);
}

void Scheduler::hand_out_chunks(std::vector<RankStatus> ranks) {
  std::int64_t workers = 0;
  for (const RankStatus& rank : ranks) workers += rank.workers;
  const int chunks_per_share = ranks.size() == 1 ? kChunksPerShare : kChunksPerShareAmongRanks;
  const auto give = [&](int rank) {
    RankStatus& status = ranks[rank];
    const std::int64_t guided =
        workers == 1 ? remaining_weight_ : remaining_weight_ / (chunks_per_share * workers);
    hand_out_chunk(rank, std::clamp(guided, status.chunk_weights.min, status.chunk_weights.max));
    ++status.unfinished_chunks;
  };
  // Idle workers get a chunk each, the ranks taking turns.
  const int most_workers = std::ranges::max(ranks, {}, &RankStatus::workers).workers;
  for (int turn = 0; turn < most_workers; ++turn) {
    for (int rank = 0; rank < std::ssize(ranks); ++rank) {
      if (ranks[rank].unfinished_chunks < ranks[rank].workers) give(rank);
    }
  }
  // Near the end, a chunk in reserve would delay the last one.
  const auto is_far_from_end = [&](const RankStatus& status) {
    if (remaining_weight_ == 0) return false;
    const std::int64_t next_weight = tasks_.weights[next_index_];
    return remaining_weight_ > workers * std::max(status.chunk_weights.min, next_weight);
  };
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    const RankStatus& status = ranks[rank];
    while (status.unfinished_chunks < status.workers + reserve_for(status.workers) && is_far_from_end(status))
      give(rank);
  }
}

void Scheduler::hand_out_chunk(int rank, std::int64_t weight) {
  std::vector<std::int64_t> indices;
  for (; weight > 0 && remaining_weight_ > 0; ++next_index_) {
    const std::int32_t own_weight = tasks_.weights[next_index_];
    weight -= own_weight;
    remaining_weight_ -= own_weight;
    if (own_weight > 0 && rank == communicator_.rank()) indices.push_back(next_index_);
  }
  if (!indices.empty()) workers_.submit(tasks_.make_chunk(indices));
}

std::vector<Bytes> Scheduler::gather(const std::vector<Bytes>& mine) const {
  ByteWriter joined;
  for (const Bytes& result : mine) joined.put_array(result);
  std::vector<Bytes> outgoing(communicator_.size());
  outgoing[0] = joined.take();
  std::vector<Bytes> results;
  for (const Bytes& of_rank : tasks_.deliver_to_all_ranks ? communicator_.all_gather(outgoing[0])
                                                          : communicator_.exchange(std::move(outgoing))) {
    for (ByteReader reader(of_rank); !reader.done();) results.push_back(reader.get_array<std::byte>());
  }
  return results;
}

}  // namespace Atoll
