// A table as one city a row: x and y, or latitude and longitude, among any other columns.
#pragma once

#include "io/table.hpp"
#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

// The table's body must not be empty.
ParseResult read_point_table(const Table& table, const ReadOptions& options);

}  // namespace Atoll::tsp
