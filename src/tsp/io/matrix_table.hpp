// A table as a square matrix of distances from row to column, with or without labels.
#pragma once

#include <optional>

#include "io/table.hpp"
#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

// Returns nothing if the table does not look like a matrix, unless the options say that it is one.
std::optional<ParseResult> read_matrix_table(const Table& table, const ReadOptions& options);

}  // namespace Atoll::tsp
