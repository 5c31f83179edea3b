#include <fmt/core.h>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "cluster/launcher.hpp"
#include "cluster/placement.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/common/random.hpp"

namespace Atoll {
namespace {

constexpr int kTestWords = 4096;

std::vector<std::uint32_t> expected_words(std::uint64_t seed) {
  std::vector<std::uint32_t> words(kTestWords);
  for (int i = 0; i < kTestWords; ++i) words[i] = Random({seed}, i, Purpose::kInitial).bits();
  return words;
}

std::string test_message(Communicator& communicator) {
  const int before = (communicator.rank() + communicator.size() - 1) % communicator.size();
  std::vector<Bytes> outgoing(communicator.size());
  outgoing[(communicator.rank() + 1) % communicator.size()] = to_bytes(expected_words(communicator.rank()));
  if (communicator.exchange(std::move(outgoing))[before] != to_bytes(expected_words(before))) {
    throw RunError(fmt::format("a message from rank {} arrived damaged", before));
  }
  return communicator.size() == 1 ? "  messages: no other rank to test with\n"
                                  : fmt::format("  message from rank {}: ok\n", before);
}

std::string test_gpu(int index) {
  gpu::select(index);
  const gpu::Device& device = gpu::current();
  if (gpu::draw_test_words(index, kTestWords) != expected_words(index)) {
    throw RunError(fmt::format("GPU {} ({}) gave a wrong answer", index, device.name));
  }
  return fmt::format("  GPU {}: {}, {} MiB, compute capability {}.{}; kernel: ok\n", index, device.name,
                     device.memory >> 20, device.capability / 10, device.capability % 10);
}

}  // namespace

void doctor(Communicator& communicator) {
  check_launch(communicator);
  const Placement placement = place(communicator, {});
  std::string findings =
      fmt::format("rank {} of {}: host {}, {} core(s), {} MiB\n", communicator.rank(), communicator.size(),
                  host_name(), placement.threads, placement.host_memory >> 20);
  findings += test_message(communicator);
  if (!placement.on_gpu()) findings += fmt::format("  no GPU: {}\n", placement.reason);
  for (const int index : placement.gpus) findings += test_gpu(index);

  for (const Bytes& part : communicator.all_gather(bytes_of(findings))) {
    if (communicator.is_root()) std::fwrite(part.data(), 1, part.size(), stdout);
  }
  Console console(communicator.is_root());
  for (const std::string& warning : placement.warnings) console.warn(warning);
}

}  // namespace Atoll
