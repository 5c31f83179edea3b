#include "tsp/batch/scheduler.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace Atoll::tsp {
namespace {

// A round's messages take time from the workers, so rounds are long while much is left. Towards the end they
// shorten as the chunks do, so that a chunk in reserve always lasts until the next.
constexpr double kMinRoundSeconds = 0.05;
constexpr double kMaxRoundSeconds = 0.4;
constexpr double kRoundsToTheEnd = 6;

// The weights of a chunk. The least fills the device, and the most bounds the memory and the loss by a kill.
constexpr std::int64_t kMinGpuChunk = 132'000;
constexpr std::int64_t kMaxGpuChunk = 400'000;
constexpr std::int64_t kMinChunkPerThread = 200;
constexpr std::int64_t kMaxChunkPerThread = 3200;

// An instance of more cities fills a device by itself.
constexpr int kMaxPooledCities = 2000;
// This many entries of a matrix take as much memory as a city with its candidates.
constexpr int kMatrixEntriesPerCity = 50;

}  // namespace

std::int32_t scheduling_weight(const Instance& instance) {
  if (instance.size > kMaxPooledCities) return kMaxGpuChunk;
  return instance.size + static_cast<std::int32_t>(instance.matrix.size() / kMatrixEntriesPerCity);
}

BatchScheduler::BatchScheduler(Communicator& communicator, const Placement& placement,
                               std::vector<std::int32_t> weights, Fetch fetch)
    : communicator_(communicator),
      placement_(placement),
      weights_(std::move(weights)),
      fetch_(std::move(fetch)),
      total_weight_(std::reduce(weights_.begin(), weights_.end(), std::int64_t{0})),
      remaining_weight_(total_weight_),
      workers_(placement) {}

BatchScheduler::Round BatchScheduler::next_round(StopReason requested) {
  // A rank that comes early spins until the others come, so it does that only if it has nothing else to do.
  const int wake_below = communicator_.size() == 1 ? workers_.size() + 1 : 0;
  WorkerThreads::Status status =
      workers_.poll(requested == StopReason::kNone ? round_seconds() : 0, wake_below);
  const bool on_gpu = placement_.on_gpu();
  const std::vector<RankStatus> ranks = communicator_.all_gather_values(
      RankStatus{.stop = requested,
                 .workers = workers_.size(),
                 .unfinished_chunks = status.unfinished_chunks,
                 .min_chunk_weight = on_gpu ? kMinGpuChunk : kMinChunkPerThread * placement_.threads,
                 .max_chunk_weight = on_gpu ? kMaxGpuChunk : kMaxChunkPerThread * placement_.threads});

  const bool all_idle = std::ranges::max(ranks, {}, &RankStatus::unfinished_chunks).unfinished_chunks == 0;
  const StopReason stop = all_idle && remaining_weight_ == 0
                              ? StopReason::kConverged
                              : std::ranges::max(ranks, {}, &RankStatus::stop).stop;
  if (stop != StopReason::kNone) {
    workers_.stop();
    std::ranges::move(workers_.poll(0, 0).solutions, std::back_inserter(status.solutions));
  }
  Round round{gather(status.solutions), stop};
  if (stop == StopReason::kNone) hand_out_chunks(ranks);
  return round;
}

double BatchScheduler::round_seconds() const {
  const auto handed_out = static_cast<double>(total_weight_ - remaining_weight_);
  if (communicator_.size() == 1 || handed_out == 0) return kMinRoundSeconds;
  const double seconds_left = since_start_.seconds() * static_cast<double>(remaining_weight_) / handed_out;
  return std::clamp(seconds_left / kRoundsToTheEnd, kMinRoundSeconds, kMaxRoundSeconds);
}

void BatchScheduler::hand_out_chunks(std::vector<RankStatus> ranks) {
  std::int64_t workers = 0;
  for (const RankStatus& rank : ranks) workers += rank.workers;
  const auto give = [&](int rank) {
    RankStatus& status = ranks[rank];
    const std::int64_t guided = workers == 1 ? remaining_weight_ : remaining_weight_ / (2 * workers);
    hand_out_chunk(rank, std::clamp(guided, status.min_chunk_weight, status.max_chunk_weight));
    ++status.unfinished_chunks;
  };
  // Idle workers get a chunk each, the ranks taking turns.
  const int most_workers = std::ranges::max(ranks, {}, &RankStatus::workers).workers;
  for (int turn = 0; turn < most_workers; ++turn) {
    for (int rank = 0; rank < std::ssize(ranks); ++rank) {
      if (ranks[rank].unfinished_chunks < ranks[rank].workers) give(rank);
    }
  }
  // A chunk in reserve saves a worker the wait for the next round. Near the end it would delay the last one.
  for (int rank = 0; rank < std::ssize(ranks) && next_index_ < std::ssize(weights_); ++rank) {
    const std::int64_t least_chunk =
        std::max<std::int64_t>(ranks[rank].min_chunk_weight, weights_[next_index_]);
    if (ranks[rank].unfinished_chunks == ranks[rank].workers && remaining_weight_ > workers * least_chunk)
      give(rank);
  }
}

void BatchScheduler::hand_out_chunk(int rank, std::int64_t weight) {
  std::vector<PendingTask> chunk;
  for (; weight > 0 && remaining_weight_ > 0; ++next_index_) {
    const std::int32_t own_weight = weights_[next_index_];
    weight -= own_weight;
    remaining_weight_ -= own_weight;
    if (own_weight > 0 && rank == communicator_.rank()) chunk.push_back(fetch_(next_index_));
  }
  if (!chunk.empty()) workers_.submit(std::move(chunk));
}

std::vector<Solution> BatchScheduler::gather(const std::vector<Solution>& mine) const {
  ByteWriter message;
  for (const Solution& solution : mine) put_solution(message, solution);
  std::vector<Bytes> outgoing(communicator_.size());
  outgoing[0] = message.take();
  std::vector<Solution> all;
  for (const Bytes& part : communicator_.exchange(std::move(outgoing))) {
    for (ByteReader reader(part); !reader.done();) all.push_back(get_solution(reader));
  }
  return all;
}

}  // namespace Atoll::tsp
