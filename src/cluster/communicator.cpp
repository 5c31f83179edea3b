#include "cluster/communicator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace Atoll {
namespace {

// A status is the size of the message to come, or a negated FailureKind.
bool is_failure(std::int64_t status) { return status < 0; }

}  // namespace

void Communicator::set_waiting(Waiting waiting) {
  if (transport_) transport_->set_waiting(waiting);
}

void Communicator::barrier() {
  if (size() > 1) exchange_status(0);
}

std::vector<Bytes> Communicator::all_gather(ByteView mine) {
  Bytes buffer;
  std::vector<Bytes> parts(size());
  std::ranges::transform(all_gather_into(buffer, mine), parts.begin(), to_bytes<ByteView>);
  return parts;
}

std::vector<ByteView> Communicator::all_gather_into(Bytes& buffer, ByteView mine) {
  if (size() == 1) return {mine};
  const std::vector<std::int64_t> sizes = exchange_status(std::ssize(mine));
  std::vector<std::int64_t> starts(size());
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), std::int64_t{0});
  const std::size_t total = starts.back() + sizes.back();
  bytes_received_ += total - mine.size();
  if (buffer.size() < total) buffer.resize(total);
  std::ranges::copy(mine, buffer.begin() + starts[rank()]);
  transport_->all_gather_in_place(std::span(buffer).first(total), sizes);

  std::vector<ByteView> parts(size());
  for (int sender = 0; sender < size(); ++sender) {
    parts[sender] = ByteView(buffer).subspan(starts[sender], sizes[sender]);
  }
  return parts;
}

std::vector<Bytes> Communicator::exchange(std::vector<Bytes> outgoing) {
  if (size() == 1) return outgoing;
  exchange_status(0);
  std::vector<std::int64_t> outgoing_sizes(size());
  std::ranges::transform(outgoing, outgoing_sizes.begin(), &Bytes::size);
  const std::vector<std::int64_t> incoming_sizes = transport_->all_to_all(outgoing_sizes);
  bytes_received_ += (size() - 1) * sizeof(std::int64_t);
  bytes_received_ += std::reduce(incoming_sizes.begin(), incoming_sizes.end()) - incoming_sizes[rank()];

  std::vector<Bytes> incoming(incoming_sizes.begin(), incoming_sizes.end());
  transport_->exchange(outgoing, incoming);
  return incoming;
}

Bytes Communicator::broadcast(Bytes message, int sender) {
  if (size() == 1) return message;
  message.resize(exchange_status(std::ssize(message))[sender]);
  if (sender != rank()) bytes_received_ += message.size();
  transport_->broadcast(message, sender);
  return message;
}

JobFailure Communicator::fail(const std::exception& error) {
  const bool bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
  const FailureKind kind = bad_input ? FailureKind::kInput : FailureKind::kRun;
  if (size() == 1) return {kind, error.what()};
  return agree_on_failure(transport_->all_gather(-static_cast<std::int64_t>(kind)), error.what());
}

void Communicator::abort(int exit_status) {
  if (transport_) transport_->abort(exit_status);
}

std::vector<std::int64_t> Communicator::exchange_status(std::int64_t message_size) {
  std::vector<std::int64_t> statuses = transport_->all_gather(message_size);
  bytes_received_ += (size() - 1) * sizeof(message_size);
  if (std::ranges::any_of(statuses, is_failure)) throw agree_on_failure(statuses, {});
  return statuses;
}

JobFailure Communicator::agree_on_failure(const std::vector<std::int64_t>& statuses, std::string message) {
  const auto first = static_cast<int>(std::ranges::find_if(statuses, is_failure) - statuses.begin());
  if (first != 0) message += fmt::format(" (on rank {}, host {})", first, transport_->host_name());
  message.resize(transport_->all_gather(std::ssize(message))[first]);
  transport_->broadcast(std::as_writable_bytes(std::span(message)), first);
  return {static_cast<FailureKind>(-statuses[first]), message};
}

}  // namespace Atoll
