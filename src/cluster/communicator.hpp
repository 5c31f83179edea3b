// The ranks of a job and the messages between them. Only the main thread may call these.
//
// Every collective call opens with the same roll call. A rank that has failed answers its next one through
// fail(), so the others learn of it wherever they are, and nobody is left waiting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace Atoll {

// The failure that all ranks have agreed on: that of the lowest rank that failed.
struct JobFailure : std::runtime_error {
  JobFailure(int status, const std::string& message) : std::runtime_error(message), exit_status(status) {}
  int exit_status;
};

class Communicator {
 public:
  // MPI counts are ints, so longer messages travel in pieces.
  static constexpr std::size_t kLargestPiece = std::size_t{1} << 30;

  // Starts MPI when a launcher started this process. Otherwise the process is a world of one and needs none.
  explicit Communicator(std::size_t largest_piece = kLargestPiece);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  bool launched() const { return launched_; }
  // The lowest rank on this rank's node: equal for ranks that share cores and GPUs.
  int node() const { return node_; }
  // All that has reached this rank from the others.
  std::uint64_t bytes_received() const { return bytes_received_; }

  // The collective calls throw JobFailure when another rank has failed.
  void barrier();
  // Every rank's message, by rank.
  std::vector<Bytes> all_gather(ByteView mine);
  // The same as views of a buffer, which spares large and frequent messages a copy and fresh pages.
  std::vector<ByteView> all_gather_into(Bytes& buffer, ByteView mine);
  // Sends outgoing[r] to rank r, and returns what each rank sent here.
  std::vector<Bytes> exchange(std::vector<Bytes> outgoing);
  // Returns the sender's message on every rank.
  Bytes broadcast(Bytes message, int sender = 0);

  template <Plain T>
  std::vector<T> all_gather_values(const T& mine) {
    std::vector<T> values;
    for (const Bytes& part : all_gather(ByteWriter().put(mine).take())) {
      values.push_back(ByteReader(part).get<T>());
    }
    return values;
  }

  // Tells the others that this rank cannot go on. No collective call may follow.
  JobFailure fail(int exit_status, const std::string& message);

 private:
  std::vector<std::int64_t> roll_call(std::int64_t size);
  JobFailure agree_on_failure(const std::vector<std::int64_t>& answers, std::string message) const;
  void broadcast_in_pieces(void* data, std::size_t size, int sender) const;

  std::size_t largest_piece_;
  bool launched_;
  int rank_ = 0;
  int size_ = 1;
  int node_ = 0;
  std::uint64_t bytes_received_ = 0;
};

}  // namespace Atoll
