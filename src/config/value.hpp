// A key's value from text.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "config/keys.hpp"

namespace Atoll {

// Reads a value as it is written on the command line; for a list of paths, one of them. `auto` unsets an
// automatic key, and `none` any other key without a default. Returns nothing when the key does not accept the
// text.
std::optional<Value> parse_value(const Key& key, std::string_view text);

std::string_view without_quotes(std::string_view text);

// They are separated by commas, and may be written as a TOML list.
std::vector<std::string_view> list_items(std::string_view text);

}  // namespace Atoll
