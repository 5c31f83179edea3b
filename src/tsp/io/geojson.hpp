// The points of a GeoJSON document (RFC 7946), with their properties as names and extra columns.
#pragma once

#include <filesystem>

#include "io/json.hpp"
#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

bool is_geojson(const Json& json);

// Throws InputError, or the JSON library's exception for a missing or mistyped member.
ParseResult read_geojson(const Json& json, const std::filesystem::path& file, const ReadOptions& options);

}  // namespace Atoll::tsp
