// Paths in TOML, which can hold only UTF-8. A path with other bytes is written as a file URI (RFC 8089).
#pragma once

#include <string>
#include <string_view>

namespace Atoll {

// Returns a path that is UTF-8 as it is. Any other must be absolute.
std::string encode_path(const std::string& path);

// Returns text that is not a file URI as it is.
std::string decode_path(std::string_view text);

}  // namespace Atoll
