// Flattens a TOML document into dotted keys, with values spelt as on the command line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace Atoll {

struct TomlEntry {
  std::string name;
  std::string value;
  std::int64_t line = 0;
};

// In the order of their lines. Throws InputError for bad syntax.
std::vector<TomlEntry> read_toml_entries(std::string_view text, const std::filesystem::path& file);

}  // namespace Atoll
