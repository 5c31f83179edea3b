// TSPLIB problems. Faults are InputErrors that name the file and line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

Instance parse_tsplib(std::string_view text, const std::filesystem::path& file);

}  // namespace Atoll::tsp
