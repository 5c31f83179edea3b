// The cards that the report of every batch has.
#pragma once

#include <filesystem>
#include <string>

namespace Atoll {

// The distributions of the lengths and the gaps in a lengths.csv, and its first rows.
std::string length_cards(const std::filesystem::path& file);

}  // namespace Atoll
