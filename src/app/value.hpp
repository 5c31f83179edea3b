// A key's value to and from text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/keys.hpp"

namespace Atoll {

// Reads a value as it is written on the command line. Returns nothing when the key does not accept it.
std::optional<Value> parse_value(const Key& key, std::string_view text);

// In UTF-8. Short enough that, however it is escaped, a stored config can be read again.
inline constexpr std::size_t kLongestText = 1024;

// In TOML's syntax, with enough digits to read back the same.
std::string format_value(const Value& value);

}  // namespace Atoll
