// Cuts a text into pieces that threads can parse side by side.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace Atoll {

// A few milliseconds of parsing.
inline constexpr std::size_t kPieceBytes = 1 << 18;

// Each piece ends with the line that takes it past `bytes`, or with the text.
inline std::vector<std::string_view> split_at_lines(std::string_view text, std::size_t bytes = kPieceBytes) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, std::min(text.find('\n', bytes), text.size()) + 1));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

}  // namespace Atoll
