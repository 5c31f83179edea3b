// Packing of plain values into messages and checkpoints, in the machine's (little-endian) byte order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "support/errors.hpp"

namespace Atoll {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <std::ranges::contiguous_range Items>
ByteView bytes_of(const Items& items) {
  return std::as_bytes(std::span(items));
}

template <std::ranges::contiguous_range Items>
Bytes to_bytes(const Items& items) {
  const ByteView view = bytes_of(items);
  return {view.begin(), view.end()};
}

inline std::string to_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <Plain T>
std::vector<T> from_bytes(ByteView bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
  return items;
}

class ByteWriter {
 public:
  template <Plain T>
  ByteWriter& put(const T& value) {
    return append(&value, sizeof(T));
  }

  // A 64-bit count, then the items.
  template <std::ranges::contiguous_range Items>
  ByteWriter& put_array(const Items& items) {
    put<std::uint64_t>(std::ranges::size(items));
    return append(std::ranges::data(items), bytes_of(items).size());
  }

  // Without a count, so nothing may follow.
  ByteWriter& put_rest(ByteView bytes) { return append(bytes.data(), bytes.size()); }

  Bytes take() { return std::move(bytes_); }

 private:
  ByteWriter& append(const void* data, std::size_t size) {
    bytes_.resize(bytes_.size() + size);
    if (size > 0) std::memcpy(bytes_.data() + bytes_.size() - size, data, size);
    return *this;
  }

  Bytes bytes_;
};

// Reads what a ByteWriter wrote, and throws RunError rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  template <Plain T>
  T get() {
    T value;
    std::memcpy(&value, consume(1, sizeof(T)).data(), sizeof(T));
    return value;
  }

  template <Plain T>
  std::vector<T> get_array() {
    return from_bytes<T>(consume(get<std::uint64_t>(), sizeof(T)));
  }

  // An array of bytes, without a copy.
  ByteView get_view() { return consume(get<std::uint64_t>(), 1); }

  ByteView get_rest() { return consume(rest_.size(), 1); }
  std::string get_string() { return to_text(get_view()); }

  bool done() const { return rest_.empty(); }

 private:
  ByteView consume(std::uint64_t count, std::size_t item_size) {
    if (count > rest_.size() / item_size) throw RunError("stored data ends too soon");
    const ByteView taken = rest_.first(count * item_size);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  ByteView rest_;
};

}  // namespace Atoll
