// Run under mpirun by tests/cli/test_placement.py: places the ranks on made-up GPUs, and prints what each
// gets.
//
// Usage: placement_check GPUS_PER_NODE CARDS...
// GPUS_PER_NODE is 0 for none. Each rank has a word with a letter for each card that it sees. The cards have
// 1,200 bytes and lie on the bus in the order of the alphabet, and one in lower case cannot be opened. In a
// folder that has a file named EXCLUSIVE, only the first rank to open a card can.
#include <fmt/core.h>

#include <cctype>
#include <filesystem>

#include "app/cli/guard.hpp"
#include "cluster/placement.hpp"

namespace Atoll {
namespace {

bool may_open(char card, int rank) {
  if (!std::filesystem::exists("EXCLUSIVE")) return std::isupper(card) != 0;
  const std::string lock{card};
  std::error_code taken;
  std::filesystem::create_symlink(std::to_string(rank), lock, taken);
  return std::isupper(card) != 0 && std::filesystem::read_symlink(lock) == std::to_string(rank);
}

void print_placement(Communicator& communicator, int gpus_per_node, const std::string& cards) {
  gpu::Survey survey{{}, "there is no card"};
  for (const char letter : cards) {
    const auto name = static_cast<char>(std::toupper(letter));
    survey.devices.push_back({.name = {name}, .memory = 1200, .uuid = {name}, .pci_address = name});
  }
  const GpuRuntime runtime{
      [&]() -> const gpu::Survey& { return survey; },
      [&](int device) { return may_open(cards[device], communicator.rank()) ? "" : "is busy"; }};
  PlacementRequest request;
  if (gpus_per_node > 0) request.gpus_per_node = gpus_per_node;
  const Placement placement = place(communicator, request, runtime);

  std::string mine;
  for (const int index : placement.gpus) mine += cards[index];
  const std::vector<Bytes> by_rank = communicator.all_gather(bytes_of(mine));
  if (!communicator.is_root()) return;
  for (const Bytes& part : by_rank)
    fmt::print("{} ", std::string_view(from_bytes<char>(part).data(), part.size()));
  fmt::print("\n{}\n{}\n", placement.gpu_memory, placement.reason);
  for (const std::string& warning : placement.warnings) fmt::print("{}\n", warning);
}

}  // namespace
}  // namespace Atoll

int main(int /*argc*/, char** argv) {
  return Atoll::run_guarded([&](Atoll::Communicator& communicator) {
    Atoll::print_placement(communicator, std::stoi(argv[1]), argv[2 + communicator.rank()]);
    return 0;
  });
}
