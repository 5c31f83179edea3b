#include "cluster/communicator.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#define ATOLL_MPI(call) check((call), #call)

namespace Atoll {
namespace {

// When MPI itself fails there is no way left to agree, so the job is ended from here.
void check(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> reason{};
  int length = 0;
  MPI_Error_string(status, reason.data(), &length);
  std::fprintf(stderr, "atoll: error: MPI: %s in %s\n", reason.data(), call);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

bool started_by_launcher() {
  constexpr std::array kMarks{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",   "PMI_FD",
                              "MV2_COMM_WORLD_SIZE",  "PALS_RANKID", "ALPS_APP_PE"};
  return std::ranges::any_of(kMarks, [](const char* name) { return std::getenv(name) != nullptr; });
}

// An answer to the roll call is the size of the message to come, or a negated exit status.
bool is_failure(std::int64_t answer) { return answer < 0; }

template <class Action>
void for_each_piece(void* data, std::size_t size, std::size_t largest, Action action) {
  for (std::size_t at = 0; at < size; at += largest) {
    action(static_cast<std::byte*>(data) + at, static_cast<int>(std::min(largest, size - at)));
  }
}

}  // namespace

Communicator::Communicator(std::size_t largest_piece)
    : largest_piece_(largest_piece), launched_(started_by_launcher()) {
  if (!launched_) return;
  int granted = 0;
  ATOLL_MPI(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted));
  ATOLL_MPI(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  ATOLL_MPI(MPI_Comm_rank(MPI_COMM_WORLD, &rank_));
  ATOLL_MPI(MPI_Comm_size(MPI_COMM_WORLD, &size_));
  MPI_Comm neighbours = MPI_COMM_NULL;
  ATOLL_MPI(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &neighbours));
  ATOLL_MPI(MPI_Allreduce(&rank_, &node_, 1, MPI_INT, MPI_MIN, neighbours));
  ATOLL_MPI(MPI_Comm_free(&neighbours));
}

Communicator::~Communicator() {
  if (launched_) ATOLL_MPI(MPI_Finalize());
}

void Communicator::barrier() {
  if (size_ > 1) roll_call(0);
}

std::vector<Bytes> Communicator::all_gather(ByteView mine) {
  Bytes buffer;
  std::vector<Bytes> parts(size_);
  std::ranges::transform(all_gather_into(buffer, mine), parts.begin(), to_bytes<ByteView>);
  return parts;
}

std::vector<ByteView> Communicator::all_gather_into(Bytes& buffer, ByteView mine) {
  if (size_ == 1) return {mine};
  const std::vector<std::int64_t> sizes = roll_call(std::ssize(mine));
  std::vector<std::int64_t> starts(size_);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), std::int64_t{0});
  const std::size_t total = starts.back() + sizes.back();
  bytes_received_ += total - mine.size();
  if (buffer.size() < total) buffer.resize(total);
  std::ranges::copy(mine, buffer.begin() + starts[rank_]);

  if (total > largest_piece_) {
    for (int sender = 0; sender < size_; ++sender)
      broadcast_in_pieces(buffer.data() + starts[sender], sizes[sender], sender);
  } else {
    const std::vector<int> counts(sizes.begin(), sizes.end());
    const std::vector<int> offsets(starts.begin(), starts.end());
    ATOLL_MPI(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, buffer.data(), counts.data(), offsets.data(),
                             MPI_BYTE, MPI_COMM_WORLD));
  }
  std::vector<ByteView> parts(size_);
  for (int sender = 0; sender < size_; ++sender)
    parts[sender] = ByteView(buffer).subspan(starts[sender], sizes[sender]);
  return parts;
}

std::vector<Bytes> Communicator::exchange(std::vector<Bytes> outgoing) {
  if (size_ == 1) return outgoing;
  roll_call(0);
  std::vector<std::int64_t> sending(size_);
  std::vector<std::int64_t> arriving(size_);
  std::ranges::transform(outgoing, sending.begin(), &Bytes::size);
  ATOLL_MPI(MPI_Alltoall(sending.data(), 1, MPI_INT64_T, arriving.data(), 1, MPI_INT64_T, MPI_COMM_WORLD));

  bytes_received_ += (size_ - 1) * sizeof(std::int64_t);
  bytes_received_ += std::reduce(arriving.begin(), arriving.end()) - arriving[rank_];

  std::vector<Bytes> incoming(arriving.begin(), arriving.end());
  std::vector<MPI_Request> requests;
  for (int peer = 0; peer < size_; ++peer) {
    for_each_piece(incoming[peer].data(), arriving[peer], largest_piece_, [&](void* piece, int size) {
      ATOLL_MPI(MPI_Irecv(piece, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back()));
    });
    for_each_piece(outgoing[peer].data(), sending[peer], largest_piece_, [&](void* piece, int size) {
      ATOLL_MPI(MPI_Isend(piece, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests.emplace_back()));
    });
  }
  ATOLL_MPI(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
  return incoming;
}

Bytes Communicator::broadcast(Bytes message, int sender) {
  if (size_ == 1) return message;
  message.resize(roll_call(std::ssize(message))[sender]);
  if (sender != rank_) bytes_received_ += message.size();
  broadcast_in_pieces(message.data(), message.size(), sender);
  return message;
}

JobFailure Communicator::fail(int exit_status, const std::string& message) {
  if (size_ > 1) {
    const std::int64_t answer = -exit_status;
    std::vector<std::int64_t> answers(size_);
    ATOLL_MPI(MPI_Allgather(&answer, 1, MPI_INT64_T, answers.data(), 1, MPI_INT64_T, MPI_COMM_WORLD));
    return agree_on_failure(answers, message);
  }
  return {exit_status, message};
}

std::vector<std::int64_t> Communicator::roll_call(std::int64_t size) {
  std::vector<std::int64_t> answers(size_);
  ATOLL_MPI(MPI_Allgather(&size, 1, MPI_INT64_T, answers.data(), 1, MPI_INT64_T, MPI_COMM_WORLD));
  bytes_received_ += (size_ - 1) * sizeof(size);
  if (std::ranges::any_of(answers, is_failure)) throw agree_on_failure(answers, {});
  return answers;
}

JobFailure Communicator::agree_on_failure(const std::vector<std::int64_t>& answers,
                                          std::string message) const {
  const auto first = static_cast<int>(std::ranges::find_if(answers, is_failure) - answers.begin());
  if (first != 0) {
    std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
    int length = 0;
    ATOLL_MPI(MPI_Get_processor_name(host.data(), &length));
    message += fmt::format(" (on rank {}, host {})", first, host.data());
  }
  std::uint64_t size = message.size();
  broadcast_in_pieces(&size, sizeof(size), first);
  message.resize(size);
  broadcast_in_pieces(message.data(), size, first);
  return {static_cast<int>(-answers[first]), message};
}

void Communicator::broadcast_in_pieces(void* data, std::size_t size, int sender) const {
  for_each_piece(data, size, largest_piece_, [&](void* piece, int count) {
    ATOLL_MPI(MPI_Bcast(piece, count, MPI_BYTE, sender, MPI_COMM_WORLD));
  });
}

}  // namespace Atoll
