#pragma once

#include <zlib.h>

#include <cstdint>
#include <cstring>
#include <string>

namespace Atoll {

// Chance would never get past a checksum to the decoder behind it.
inline std::string with_true_checksums(std::string file) {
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

}  // namespace Atoll
