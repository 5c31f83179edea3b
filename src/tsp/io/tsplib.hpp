// TSPLIB problems. Faults are InputErrors that name the file and line.
#pragma once

#include <filesystem>
#include <string_view>

#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

// The nodes are numbered from 1, or from 0 if one of them is.
ParseResult read_tsplib(std::string_view text, const std::filesystem::path& file, const ReadOptions& options);

}  // namespace Atoll::tsp
