// Finds ranking tables that parse, but do not mean what they would be taken to mean. Each throws InputError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "rank/io/table_layout.hpp"

namespace Atoll::rank {

// From the first rows: judgments without features, a header of numbers, and a missing or misplaced query
// column.
void check_first_rows(const Table& table, const TableLayout& layout, const std::filesystem::path& file,
                      const ReadOptions& options);

// A last row, on `last_line`, that adds up the others.
void refuse_totals(const Dataset& data, std::int64_t last_line);

// Blanks, which count as 0, in a column whose real values are all below that. `has_blanks` is by column.
void check_blanks(const Dataset& data, const TableLayout& layout, const std::vector<bool>& has_blanks,
                  const ReadOptions& options);

}  // namespace Atoll::rank
