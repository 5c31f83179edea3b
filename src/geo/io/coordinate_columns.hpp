// Chooses the columns of a table that hold the coordinates.
#pragma once

#include <span>

#include "geo/io/points.hpp"
#include "io/headings.hpp"
#include "io/table.hpp"

namespace Atoll::geo {

struct CoordinateColumns {
  // x, y and perhaps z; or latitude and longitude; or one column with a whole point in each cell.
  Columns axes;
  Surface surface = Surface::kPlaneByDefault;
  std::string_view possible_z = {};  // a heading that may mean z, and is not read
};

// Whether a row has headings for x and y, or for latitude and longitude.
bool names_coordinates(const Row& row);

// By the headings alone. There are no axes unless they name exactly one pair.
CoordinateColumns named_coordinates(const Row& header);

// By the `columns` key, else by the headings, else by what the cells hold. Throws InputError where that
// leaves a choice.
CoordinateColumns find_coordinates(const Table& table, std::span<const Row> rows, const ReadOptions& options);

// The columns that the `columns` key names. Throws InputError for one that is not there.
Columns requested_columns(const Table& table, const ReadOptions& options);

// Those whose first cells are mostly numbers.
Columns numeric_columns(std::span<const Row> rows);

// Whether the heading of a column of pairs says that they are places, which of latitude and longitude comes
// first, and that longitude does.
bool names_place(std::string_view heading);
bool names_order(std::string_view heading);
bool puts_longitude_first(std::string_view heading);

}  // namespace Atoll::geo
