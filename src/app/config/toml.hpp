// TOML documents as flat lists of dotted keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/config/field.hpp"

namespace Atoll {

struct TomlEntry {
  std::string name;
  std::string value;  // spelt as on the command line
  std::int64_t line = 0;
  std::vector<std::string> items = {};  // in place of the value, for a list of anything but integers
};

// In the order of their lines. Throws InputError for bad syntax.
std::vector<TomlEntry> parse_toml(std::string_view text, const std::filesystem::path& file);

// With enough digits to read back the same. Text must be UTF-8.
std::string format_toml_value(const Value& value);

// Keeps the order, in which a section's keys must be adjacent and those of no section must come first. A
// table of parameters must be the last of its section.
std::string format_toml(const std::vector<std::pair<std::string, Value>>& entries);

}  // namespace Atoll
