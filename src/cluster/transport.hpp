// The message-passing primitives that a Communicator of several ranks is built on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace Atoll {

// Message passing itself has failed, so the ranks cannot agree on anything further.
struct TransportError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// How a rank waits for the others. Spinning returns soonest, and sleeping leaves the core to other threads.
enum class Waiting { kSpinning, kSleeping };

// All but the first five members and abort() are collective. Messages may be of any size.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  // The lowest rank on this rank's node.
  virtual int node() const = 0;
  virtual std::string host_name() const = 0;
  // Ranks may differ in this only during all_gather() and broadcast(), which suffice to agree on a failure.
  virtual void set_waiting(Waiting waiting) = 0;

  // Both return one value from each rank. The second sends values[r] to rank r.
  virtual std::vector<std::int64_t> all_gather(std::int64_t value) = 0;
  virtual std::vector<std::int64_t> all_to_all(const std::vector<std::int64_t>& values) = 0;

  // The buffer has sizes[r] bytes for each rank r in turn, and this rank's part is filled in.
  virtual void all_gather_in_place(std::span<std::byte> buffer, const std::vector<std::int64_t>& sizes) = 0;
  // incoming[r] must already have the size of what rank r sends here.
  virtual void exchange(const std::vector<Bytes>& outgoing, std::vector<Bytes>& incoming) = 0;
  virtual void broadcast(std::span<std::byte> message, int sender) = 0;

  // Ends every rank's process.
  virtual void abort(int exit_status) = 0;
};

// MPI's counts are ints, so longer messages travel in pieces.
inline constexpr std::size_t kMaxPieceBytes = std::size_t{1} << 30;

// Initialises MPI for as long as the transport lives. Returns null if no launcher, such as mpirun, started
// this process. A build without MPI throws InputError if a launcher started several.
std::unique_ptr<Transport> connect_to_launched_ranks(std::size_t max_piece_bytes = kMaxPieceBytes);

}  // namespace Atoll
