// A table as one city a row: x and y, or latitude and longitude, among any other columns.
#pragma once

#include "tsp/reader.hpp"
#include "tsp/table.hpp"

namespace Atoll::tsp {

Reading read_point_table(const Table& table, const ReadOptions& options);

}  // namespace Atoll::tsp
