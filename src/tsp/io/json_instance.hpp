// JSON as an instance: GeoJSON points, a nested list, or an object that holds one, as OSRM's table does.
#pragma once

#include <filesystem>
#include <string_view>

#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

ParseResult read_json_instance(std::string_view text, const std::filesystem::path& file,
                               const ReadOptions& options);

}  // namespace Atoll::tsp
