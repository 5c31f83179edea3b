// A table as a square matrix of distances from row to column, with or without labels.
#pragma once

#include <optional>

#include "tsp/reader.hpp"
#include "tsp/table.hpp"

namespace Atoll::tsp {

// Returns nothing if the table does not look like a matrix, unless the user has said that it is one.
std::optional<Reading> read_matrix_table(const Table& table, bool declared);

}  // namespace Atoll::tsp
