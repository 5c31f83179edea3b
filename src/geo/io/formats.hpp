// The reader of each form in which places come. reader.cpp chooses among them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "geo/io/reader.hpp"
#include "io/json.hpp"
#include "io/npy.hpp"
#include "io/table.hpp"

namespace Atoll::geo {

// A place a row. The table's body must not be empty.
ParseResult read_point_table(const Table& table, const ReadOptions& options);

// Returns nothing if the table does not look like a matrix, unless the options say that it is one.
std::optional<ParseResult> read_matrix_table(const Table& table, const ReadOptions& options);

// For lists of pairs: whether a row has headings such as `from` and `to`, side by side.
bool names_ends(const Row& row);

// Whether the options and the first rows suggest such a list, which may have more rows than there may be
// places.
bool may_be_long_list(const Table& table, const ReadOptions& options);

// Returns nothing if the table does not look like such a list, unless the options say that it is one. If no
// pair is listed both ways, each row stands for both. Pairs that are not listed have no road.
std::optional<ParseResult> read_pair_table(const Table& table, const ReadOptions& options);

// Rows of two or three numbers are points, and a square array is a matrix, in which NaN means no road. Where
// both fit, zeros on the diagonal make it a matrix. `source` names the array for the user.
ParseResult read_array(Array array, const std::string& source, const std::filesystem::path& file,
                       const ReadOptions& options);

// GeoJSON, a nested list, or an object that holds one.
ParseResult read_json_places(std::string_view text, const std::filesystem::path& file,
                             const ReadOptions& options);

bool is_geojson(const Json& json);

// Throws InputError, or the JSON library's exception for a missing or mistyped member.
ParseResult read_geojson(const Json& json, const std::filesystem::path& file, const ReadOptions& options);

}  // namespace Atoll::geo
