// A table as one city a row: x and y, or latitude and longitude, among any other columns.
#pragma once

#include "tsp/io/reader.hpp"
#include "tsp/io/table.hpp"

namespace Atoll::tsp {

ParseResult read_point_table(const Table& table, const ReadOptions& options);

}  // namespace Atoll::tsp
