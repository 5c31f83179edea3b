// Run under mpirun by tests/cli/test_ranks.py. With `huge`, messages are beyond MPI's limit of 2^31 bytes.
// Otherwise they are short and travel in pieces of seven, which tries many more cases.
#include <fmt/core.h>

#include "app/cli/guard.hpp"
#include "kernels/common/gpu.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kPiece = 7;

// Of many sizes: empty, less than a piece, whole pieces, and more.
Bytes message(int from, int to) {
  Bytes bytes(from * 14 + to * 5);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = std::byte(i * 7 + from * 31 + to);
  return bytes;
}

void expect(bool holds, const char* call) {
  if (!holds) throw RunError(fmt::format("{} damaged a message", call));
}

// The last rank fails in place of the step with this number, if there is one.
void pass_messages(Communicator& communicator, std::int64_t failing_step) {
  int number = 0;
  const auto step = [&] {
    if (number++ == failing_step && communicator.rank() == communicator.size() - 1)
      throw gpu::Error("CUDA: a made-up fault");
  };
  std::vector<Bytes> outgoing(communicator.size());
  for (int to = 0; to < communicator.size(); ++to) outgoing[to] = message(communicator.rank(), to);
  step();
  const std::vector<Bytes> incoming = communicator.exchange(outgoing);
  step();
  const std::vector<Bytes> gathered = communicator.all_gather(message(communicator.rank(), 0));
  for (int from = 0; from < communicator.size(); ++from) {
    expect(incoming[from] == message(from, communicator.rank()), "exchange");
    expect(gathered[from] == message(from, 0), "all_gather");
  }
  step();
  expect(communicator.broadcast(message(communicator.rank(), 9), 1) == message(1, 9), "broadcast");
  step();
}

// One message goes from rank 0 to rank 1 by each call in turn, so that few copies exist at once.
void pass_huge_message(Communicator& communicator) {
  constexpr std::size_t kSize = (std::size_t{1} << 31) + 5;
  constexpr std::size_t kStep = 1'000'003;
  const auto mark = [](std::size_t at) { return std::byte(at % 255 + 1); };
  Bytes bytes(communicator.is_root() ? kSize : 0);
  for (auto at = std::ssize(bytes) - 1; at >= 0; at -= kStep) bytes[at] = mark(at);
  const auto check = [&](const char* call) {
    expect(bytes.size() == kSize, call);
    for (auto at = std::ssize(bytes) - 1; at >= 0; at -= kStep) expect(bytes[at] == mark(at), call);
    if (!communicator.is_root()) bytes = Bytes();
  };
  bytes = communicator.broadcast(std::move(bytes));
  check("broadcast");
  bytes = [&] {
    Bytes buffer;
    communicator.all_gather_into(buffer, bytes);
    return buffer;
  }();
  check("all_gather_into");
  std::vector<Bytes> outgoing(communicator.size());
  outgoing[1] = std::move(bytes);
  bytes = std::move(communicator.exchange(std::move(outgoing))[0]);
  if (communicator.rank() == 1) check("exchange");
}

}  // namespace
}  // namespace Atoll

int main(int argc, char** argv) {
  const std::string_view argument = argc > 1 ? argv[1] : "";
  const std::size_t piece = argument == "huge" ? Atoll::kMaxPieceBytes : Atoll::kPiece;
  return Atoll::run_guarded(
      [&](Atoll::Communicator& communicator) {
        if (argument == "huge") {
          Atoll::pass_huge_message(communicator);
        } else {
          for (const auto waiting : {Atoll::Waiting::kSleeping, Atoll::Waiting::kSpinning}) {
            communicator.set_waiting(waiting);
            Atoll::pass_messages(communicator, Atoll::parse_integer(argument).value_or(-1));
          }
        }
        fmt::print("rank {} has every message whole\n", communicator.rank());
        return 0;
      },
      piece);
}
