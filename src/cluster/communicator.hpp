// The ranks of a job and the messages between them: either one process alone, or several over MPI. Only one
// thread may use a communicator.
//
// Every collective call opens with a status exchange. A rank that has failed takes part in the next one
// through fail(), so the others learn of the failure wherever they are, and none is left waiting.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "cluster/transport.hpp"
#include "support/bytes.hpp"

namespace Atoll {

// Whether a rank failed with an InputError or with any other exception.
enum class FailureKind { kRun = 1, kInput = 2 };

// The failure that all ranks have agreed on: that of the lowest rank that failed.
struct JobFailure : std::runtime_error {
  JobFailure(FailureKind failure_kind, const std::string& message)
      : std::runtime_error(message), kind(failure_kind) {}
  FailureKind kind;
};

class Communicator {
 public:
  // Without a transport, this process is the only rank.
  explicit Communicator(std::unique_ptr<Transport> transport = nullptr) : transport_(std::move(transport)) {}

  int rank() const { return transport_ ? transport_->rank() : 0; }
  int size() const { return transport_ ? transport_->size() : 1; }
  bool is_root() const { return rank() == 0; }
  bool uses_mpi() const { return transport_ != nullptr; }
  // The lowest rank on this rank's node: equal for ranks that share cores and GPUs.
  int node() const { return transport_ ? transport_->node() : 0; }
  // All that has reached this rank from the others.
  std::uint64_t bytes_received() const { return bytes_received_; }

  // For the collective calls from now on. All ranks must choose alike.
  void set_waiting(Waiting waiting);

  // The collective calls. They throw JobFailure when another rank has failed.
  void barrier();
  // Every rank's message, by rank.
  std::vector<Bytes> all_gather(ByteView mine);
  // The same as views of a reusable buffer, which spares large and frequent messages a copy and page faults.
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

  // Whether any rank passes true, and whether all do.
  bool any(bool mine) { return std::ranges::max(all_gather_values(int{mine})) != 0; }
  bool all(bool mine) { return !any(!mine); }

  // Takes the place of this rank's next collective call, and makes that call throw on the other ranks.
  JobFailure fail(const std::exception& error);

  // Ends every rank's process, which is all that is left to do after a TransportError.
  void abort(int exit_status);

 private:
  // Returns every rank's message size.
  std::vector<std::int64_t> exchange_status(std::int64_t message_size);
  JobFailure agree_on_failure(const std::vector<std::int64_t>& statuses, std::string message);

  std::unique_ptr<Transport> transport_;
  std::uint64_t bytes_received_ = 0;
};

}  // namespace Atoll
