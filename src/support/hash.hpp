// A 64-bit fingerprint of populations and data. Checkpoints store it, so it must never change.
#pragma once

#include <cstdint>
#include <cstring>

#include "support/bytes.hpp"

namespace Atoll {

class Hash {
 public:
  Hash& add(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9E3779B97F4A7C15;
    state_ ^= state_ >> 29;
    return *this;
  }

  Hash& add(ByteView bytes) {
    std::size_t at = 0;
    std::uint64_t word = 0;
    for (; at + sizeof(word) <= bytes.size(); at += sizeof(word)) {
      std::memcpy(&word, bytes.data() + at, sizeof(word));
      add(word);
    }
    for (; at < bytes.size(); ++at) add(static_cast<std::uint64_t>(bytes[at]));
    return add(bytes.size());
  }

  std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0x243F6A8885A308D3;
};

}  // namespace Atoll
