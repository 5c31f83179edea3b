#include "engine/records.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

namespace Atoll {
namespace {

constexpr std::size_t kFirstReadBytes = 1 << 16;

std::uint32_t checksum(ByteView bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// The buffer doubles as data arrives, so that a damaged size cannot cause a huge allocation.
Bytes read_exactly(std::istream& stream, std::uint64_t size) {
  Bytes bytes;
  while (bytes.size() < size) {
    const std::size_t piece = std::min<std::uint64_t>(size - bytes.size(), bytes.size() + kFirstReadBytes);
    bytes.resize(bytes.size() + piece);
    if (!stream.read(reinterpret_cast<char*>(bytes.data() + bytes.size() - piece), std::streamsize(piece))) {
      if (stream.bad()) throw ReadFailure(errno, std::generic_category());
      throw RunError("it ends too soon");
    }
  }
  return bytes;
}

template <Plain T>
T read_plain(std::istream& stream) {
  return ByteReader(read_exactly(stream, sizeof(T))).get<T>();
}

}  // namespace

Bytes record_prefix(ByteView content) {
  return ByteWriter().put<std::uint64_t>(content.size()).put(checksum(content)).take();
}

Bytes read_record(std::istream& stream) {
  const auto size = read_plain<std::uint64_t>(stream);
  const auto expected = read_plain<std::uint32_t>(stream);
  Bytes content = read_exactly(stream, size);
  if (checksum(content) != expected) throw RunError("a checksum does not match");
  return content;
}

Bytes file_signature(std::string_view magic, std::uint32_t format) {
  const Bytes number = ByteWriter().put(format).take();
  Bytes signature = to_bytes(magic);
  for (const Bytes& part : {record_prefix(number), number})
    std::ranges::copy(part, std::back_inserter(signature));
  return signature;
}

void read_file_signature(std::istream& stream, std::string_view magic, std::uint32_t format,
                         const char* kind) {
  if (!std::ranges::equal(read_exactly(stream, magic.size()), bytes_of(magic))) {
    throw RunError(fmt::format("it does not begin like a {}", kind));
  }
  const Bytes number = read_record(stream);
  if (const auto found = ByteReader(number).get<std::uint32_t>(); found < 1 || found > format) {
    throw InputError(fmt::format("the {} has format {}, and this Atoll reads up to format {}; upgrade it",
                                 kind, found, format));
  }
}

}  // namespace Atoll
