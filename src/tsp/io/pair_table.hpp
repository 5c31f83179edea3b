// A table as an origin-destination list: a row for each pair of cities, with the cost of that leg.
#pragma once

#include <optional>

#include "io/table.hpp"
#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

// Whether a row has headings such as `from` and `to`, side by side.
bool names_ends(const Row& row);

// Whether the options and the first rows leave it possible.
bool may_list_pairs(const Table& table, const ReadOptions& options);

// Returns nothing if the table does not look like such a list, unless the options say that it is one. If no
// pair is listed both ways, each row stands for both. Pairs that are not listed have no road.
std::optional<ParseResult> read_pair_table(const Table& table, const ReadOptions& options);

}  // namespace Atoll::tsp
