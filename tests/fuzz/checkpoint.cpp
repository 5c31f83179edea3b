// A damaged checkpoint is refused, and never read past its end.
#include "engine/checkpoint.hpp"

#include <zlib.h>

#include <sstream>

#include "tests/fuzz/fuzz_input.hpp"

namespace Atoll {
namespace {

// Chance would never get past a checksum to the decoder behind it.
std::string with_true_checksums(std::string file) {
  constexpr std::size_t kMagic = 8;
  constexpr std::size_t kPrefix = 12;
  std::uint64_t size = 0;
  for (std::size_t at = kMagic; at + kPrefix <= file.size(); at += kPrefix + size) {
    std::memcpy(&size, &file[at], sizeof(size));
    if (size > file.size() - at - kPrefix) break;
    const std::uint32_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(&file[at + kPrefix]), size);
    std::memcpy(&file[at + sizeof(size)], &sum, sizeof(sum));
  }
  return file;
}

}  // namespace
}  // namespace Atoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string raw(Atoll::as_text(data, size));
  for (const std::string& content : {raw, Atoll::with_true_checksums(raw)}) {
    std::istringstream file(content);
    try {
      Atoll::CheckpointReader::verify(file);
    } catch (const Atoll::RunError&) {
    } catch (const Atoll::InputError&) {
    }
  }
  return 0;
}
