// Run under mpirun by tests/cli/test_ranks.py. Messages travel in pieces of seven bytes here, as those beyond
// MPI's limit of 2^31 do in a real job.
#include <fmt/core.h>

#include "app/guard.hpp"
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
void pass_messages(World& world, std::int64_t failing_step) {
  int number = 0;
  const auto step = [&] {
    if (number++ == failing_step && world.rank() == world.size() - 1)
      throw gpu::Error("CUDA: a made-up fault");
  };
  std::vector<Bytes> outgoing(world.size());
  for (int to = 0; to < world.size(); ++to) outgoing[to] = message(world.rank(), to);
  step();
  const std::vector<Bytes> incoming = world.exchange(outgoing);
  step();
  const std::vector<Bytes> gathered = world.all_gather(message(world.rank(), 0));
  for (int from = 0; from < world.size(); ++from) {
    expect(incoming[from] == message(from, world.rank()), "exchange");
    expect(gathered[from] == message(from, 0), "all_gather");
  }
  step();
  expect(world.broadcast(message(world.rank(), 9), 1) == message(1, 9), "broadcast");
  step();
}

}  // namespace
}  // namespace Atoll

int main(int argc, char** argv) {
  Atoll::World world(Atoll::kPiece);
  return Atoll::guarded(world, [&] {
    Atoll::pass_messages(world, argc > 1 ? Atoll::parse_integer(argv[1]).value() : -1);
    fmt::print("rank {} has every message whole\n", world.rank());
    return 0;
  });
}
