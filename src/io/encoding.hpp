// Turns bytes into UTF-8 text. The encoding is wxBase's decision (wxConvAuto): UTF-16 or UTF-32 by a
// byte-order mark, else UTF-8 if the bytes are valid as such, else Windows-1252.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace Atoll {

struct Text {
  std::string utf8;               // without a byte-order mark
  bool encoding_assumed = false;  // the bytes were not Unicode, and were taken for Windows-1252
};

// Returns nothing for bytes that are valid in none of the encodings. Thread-safe.
std::optional<Text> decode(std::string bytes);

// The same for a name, a path or a message. The result is always valid UTF-8, with U+FFFD where need be.
std::string to_utf8(std::string_view name);

// The warning for a file whose names rest on an assumed encoding.
inline constexpr std::string_view kEncodingAssumed =
    "the file is not UTF-8, so its names are read as Windows-1252; if they look wrong, save it as UTF-8";

}  // namespace Atoll
