// TSPLIB problems and tours. Faults are InputErrors that name the file and line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

Instance parse_tsplib(std::string_view text, const std::filesystem::path& file);

// A TSPLIB tour, or just its 1-based numbers.
Tour parse_tour(std::string_view text, const std::filesystem::path& file, int cities);

std::string format_tour(const Tour& tour, const std::string& name, const std::string& comment);

}  // namespace Atoll::tsp
