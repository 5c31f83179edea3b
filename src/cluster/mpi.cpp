// The transport over MPI.
#include "cluster/mpi.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>
#include <thread>

#include "cluster/communicator.hpp"
#include "cluster/launcher.hpp"

#define ATOLL_MPI(call) check_mpi((call), #call)

namespace Atoll {
namespace {

constexpr int kTag = 0;
constexpr std::chrono::microseconds kPollInterval{200};

void check_mpi(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> reason{};
  int length = 0;
  MPI_Error_string(status, reason.data(), &length);
  throw TransportError(fmt::format("MPI: {} in {}", reason.data(), call));
}

// Also makes progress on the request.
bool is_complete(MPI_Request& request) {
  int complete = 0;
  ATOLL_MPI(MPI_Test(&request, &complete, MPI_STATUS_IGNORE));
  return complete != 0;
}

bool mpi_is_active() {
  int initialised = 0;
  int finalised = 0;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  return initialised != 0 && finalised == 0;
}

class MpiTransport : public Transport {
 public:
  MpiTransport(MPI_Comm ranks, bool owns_mpi, std::size_t max_piece_bytes)
      : owns_mpi_(owns_mpi), max_piece_bytes_(max_piece_bytes) {
    ATOLL_MPI(MPI_Comm_dup(ranks, &ranks_));
    ATOLL_MPI(MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_RETURN));
    ATOLL_MPI(MPI_Comm_rank(ranks_, &rank_));
    ATOLL_MPI(MPI_Comm_size(ranks_, &size_));
    MPI_Comm on_node = MPI_COMM_NULL;
    ATOLL_MPI(MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &on_node));
    ATOLL_MPI(MPI_Allreduce(&rank_, &node_, 1, MPI_INT, MPI_MIN, on_node));
    ATOLL_MPI(MPI_Comm_free(&on_node));
  }

  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;

  // The caller may have finalised MPI already, which frees every communicator.
  ~MpiTransport() override {
    if (!mpi_is_active()) return;
    MPI_Comm_free(&ranks_);
    if (owns_mpi_) MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int node() const override { return node_; }

  std::string host_name() const override {
    std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
    int length = 0;
    ATOLL_MPI(MPI_Get_processor_name(name.data(), &length));
    return name.data();
  }

  void set_waiting(Waiting waiting) override { waiting_ = waiting; }

  std::vector<std::int64_t> all_gather(std::int64_t value) override {
    std::vector<std::int64_t> values(size_);
    // A blocking collective would not match another rank's nonblocking one.
    MPI_Request request = MPI_REQUEST_NULL;
    ATOLL_MPI(MPI_Iallgather(&value, 1, MPI_INT64_T, values.data(), 1, MPI_INT64_T, ranks_, &request));
    wait_for(request);
    return values;
  }

  std::vector<std::int64_t> all_to_all(const std::vector<std::int64_t>& values) override {
    std::vector<std::int64_t> received(size_);
    MPI_Request request = MPI_REQUEST_NULL;
    ATOLL_MPI(
        MPI_Ialltoall(values.data(), 1, MPI_INT64_T, received.data(), 1, MPI_INT64_T, ranks_, &request));
    wait_for(request);
    return received;
  }

  void all_gather_in_place(std::span<std::byte> buffer, const std::vector<std::int64_t>& sizes) override {
    if (buffer.size() > max_piece_bytes_) {
      for (int sender = 0; sender < size_; ++sender) {
        broadcast(buffer.first(sizes[sender]), sender);
        buffer = buffer.subspan(sizes[sender]);
      }
      return;
    }
    const std::vector<int> counts(sizes.begin(), sizes.end());
    std::vector<int> offsets(size_);
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
    if (waiting_ == Waiting::kSpinning) {  // MPI libraries have more algorithms for the blocking call
      ATOLL_MPI(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, buffer.data(), counts.data(), offsets.data(),
                               MPI_BYTE, ranks_));
      return;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    ATOLL_MPI(MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, buffer.data(), counts.data(), offsets.data(),
                              MPI_BYTE, ranks_, &request));
    wait_for(request);
  }

  void exchange(const std::vector<Bytes>& outgoing, std::vector<Bytes>& incoming) override {
    std::vector<MPI_Request> requests;
    for (int peer = 0; peer < size_; ++peer) {
      for_each_piece(std::span(incoming[peer]), [&](void* piece, int size) {
        ATOLL_MPI(MPI_Irecv(piece, size, MPI_BYTE, peer, kTag, ranks_, &requests.emplace_back()));
      });
      for_each_piece(std::span(outgoing[peer]), [&](const void* piece, int size) {
        ATOLL_MPI(MPI_Isend(piece, size, MPI_BYTE, peer, kTag, ranks_, &requests.emplace_back()));
      });
    }
    for (MPI_Request& request : requests) wait_for(request);
  }

  void broadcast(std::span<std::byte> message, int sender) override {
    for_each_piece(
        message, [&](void* piece, int size) { ATOLL_MPI(MPI_Bcast(piece, size, MPI_BYTE, sender, ranks_)); });
  }

  void abort(int exit_status) override { MPI_Abort(ranks_, exit_status); }

 private:
  void wait_for(MPI_Request& request) const {
    while (waiting_ == Waiting::kSleeping && !is_complete(request))
      std::this_thread::sleep_for(kPollInterval);
    ATOLL_MPI(MPI_Wait(&request, MPI_STATUS_IGNORE));
  }

  template <class Byte, class Action>
  void for_each_piece(std::span<Byte> message, Action action) const {
    for (std::size_t at = 0; at < message.size(); at += max_piece_bytes_) {
      action(message.data() + at, static_cast<int>(std::min(max_piece_bytes_, message.size() - at)));
    }
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  bool owns_mpi_;
  std::size_t max_piece_bytes_;
  int rank_ = 0;
  int size_ = 1;
  int node_ = 0;
  Waiting waiting_ = Waiting::kSpinning;
};

}  // namespace

std::unique_ptr<Transport> connect_to_launched_ranks(std::size_t max_piece_bytes) {
  if (!started_by_launcher()) return nullptr;
  int granted = 0;
  ATOLL_MPI(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted));
  return std::make_unique<MpiTransport>(MPI_COMM_WORLD, /*owns_mpi=*/true, max_piece_bytes);
}

std::shared_ptr<Communicator> adopt_communicator(MPI_Comm ranks) {
  if (!mpi_is_active())
    throw InputError("MPI is not running; call MPI_Init_thread before adopting its ranks");
  if (ranks == MPI_COMM_NULL)
    throw InputError("the communicator is MPI_COMM_NULL; pass one that has this rank");
  return std::make_shared<Communicator>(
      std::make_unique<MpiTransport>(ranks, /*owns_mpi=*/false, kMaxPieceBytes));
}

}  // namespace Atoll
