#include "engine/tasks/dispatcher.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace Atoll {
namespace {

// A free worker waits half a round for its next task, so a round is a small share of a task's time. The
// longest is how late a cancellation may be seen.
constexpr double kRoundsPerTask = 50;
constexpr double kShortestRoundSeconds = 0.001;
constexpr double kLongestRoundSeconds = 0.05;
// Quicker tasks travel several together.
constexpr double kChunkSeconds = 0.01;

}  // namespace

Dispatcher::Dispatcher(Communicator& communicator, const std::vector<Placement>& workers,
                       MakeChunk make_chunk, bool prefers_large_chunks)
    : communicator_(communicator),
      make_chunk_(std::move(make_chunk)),
      prefers_large_chunks_(prefers_large_chunks),
      free_workers_(communicator.size()) {
  if (!workers.empty()) workers_.emplace(workers);
  communicator_.set_waiting(Waiting::kSleeping);  // the workers need the cores
}

Dispatcher::~Dispatcher() { communicator_.set_waiting(Waiting::kSpinning); }

Dispatcher::Returns Dispatcher::collect(const std::function<StopReason()>& requested) {
  // A rank that came early would have to wait for the others, so it does that only if it has nothing to do.
  const bool is_alone = communicator_.size() == 1;
  if (workers_)
    workers_->wait(is_alone ? kLongestRoundSeconds : round_seconds_, is_alone ? workers_->size() : 0);
  communicator_.barrier();
  if (!workers_) return gather({requested()}, {});
  const WorkerThreads::Status status = workers_->poll();
  const double busy_seconds =
      std::exchange(busy_workers_, status.unfinished_chunks) * since_hand_out_.seconds();
  return gather({requested(), workers_->size() - status.unfinished_chunks, busy_seconds}, status.results);
}

std::vector<Bytes> Dispatcher::finish() {
  if (!workers_) return gather({}, {}).results;
  workers_->stop();
  return gather({}, workers_->poll().results).results;
}

Dispatcher::Returns Dispatcher::gather(const RankStatus& mine, const std::vector<Bytes>& results) {
  ByteWriter message;
  message.put(mine);
  for (const Bytes& result : results) message.put_array(result);
  std::vector<Bytes> outgoing(communicator_.size());
  outgoing[0] = message.take();
  const std::vector<Bytes> by_rank = communicator_.exchange(std::move(outgoing));
  if (!communicator_.is_root()) return {};

  Returns returns;
  for (int rank = 0; rank < communicator_.size(); ++rank) {
    ByteReader reader(by_rank[rank]);
    const auto status = reader.get<RankStatus>();
    returns.stop = std::max(returns.stop, status.stop);
    free_workers_[rank] = status.free_workers;
    busy_seconds_ += status.busy_seconds;
    while (!reader.done()) returns.results.push_back(reader.get_array<std::byte>());
  }
  results_ += std::ssize(returns.results);
  return returns;
}

// An estimate that errs upwards: before the first result, it is the time that has been spent.
double Dispatcher::task_seconds() const {
  return busy_seconds_ / static_cast<double>(std::max<std::int64_t>(results_, 1));
}

std::size_t Dispatcher::chunk_size(int free_workers) const {
  const std::size_t share = (waiting_.size() + free_workers - 1) / free_workers;
  if (prefers_large_chunks_) return share;
  if (results_ == 0) return 1;
  return static_cast<std::size_t>(
      std::clamp(kChunkSeconds / task_seconds(), 1.0, static_cast<double>(share)));
}

Bytes Dispatcher::hand_out(ByteView news) {
  std::vector<Bytes> outgoing(communicator_.size());
  if (communicator_.is_root()) {
    std::vector<ByteWriter> messages(communicator_.size());
    const double round =
        std::clamp(task_seconds() / kRoundsPerTask, kShortestRoundSeconds, kLongestRoundSeconds);
    for (ByteWriter& message : messages) message.put(round).put_array(news);
    for (int free = std::reduce(free_workers_.begin(), free_workers_.end()); free > 0 && !waiting_.empty();
         --free) {
      const auto rank = std::ranges::max_element(free_workers_) - free_workers_.begin();
      --free_workers_[rank];
      const std::size_t size = chunk_size(free);
      messages[rank].put(size);
      for (std::size_t task = 0; task < size; ++task, waiting_.pop_front())
        messages[rank].put_array(waiting_.front());
    }
    std::ranges::transform(messages, outgoing.begin(), &ByteWriter::take);
  }
  const std::vector<Bytes> incoming = communicator_.exchange(std::move(outgoing));
  ByteReader reader(incoming[0]);
  round_seconds_ = reader.get<double>();
  Bytes received = reader.get_array<std::byte>();
  while (!reader.done()) {
    std::vector<Bytes> tasks(reader.get<std::size_t>());
    for (Bytes& task : tasks) task = reader.get_array<std::byte>();
    workers_.value().submit(make_chunk_(std::move(tasks)));
    ++busy_workers_;
  }
  since_hand_out_ = {};
  return received;
}

}  // namespace Atoll
