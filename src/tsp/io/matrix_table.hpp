// A table as a square matrix of distances from row to column, with or without labels.
#pragma once

#include <optional>

#include "tsp/io/reader.hpp"
#include "tsp/io/table.hpp"

namespace Atoll::tsp {

// Returns nothing if the table does not look like a matrix, unless the user has said that it is one.
std::optional<ParseResult> read_matrix_table(const Table& table, bool declared);

}  // namespace Atoll::tsp
