// Tables: CSV, TSV or plain columns, either under a header or as `label qid f1 ... fN`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/cells.hpp"
#include "rank/io/read_options.hpp"

namespace Atoll::rank {

// Between blanks, a later cell that opens with # begins a comment. Throws BadLine for a quote that is not
// closed.
void split_cells(std::string_view line, char separator, CellStore& store,
                 std::vector<std::string_view>& cells);

// With either decimal mark.
bool is_numeric(std::string_view cell);

struct TableLayout {
  // What a column holds, when it is not the feature of that id.
  static constexpr int kLabel = -1;
  static constexpr int kQuery = -2;
  static constexpr int kName = -3;
  static constexpr int kIgnored = -4;

  char separator = ' ';
  std::vector<int> roles;
  char decimal_mark = 0;                   // if the first rows prove one
  std::vector<bool> whole_numbers;         // by column: whether the first rows have one other than 0
  std::vector<std::string> feature_names;  // by id; empty for a training feature that is not here
  std::string header;
  std::string label_name;
  std::size_t title_bytes = 0;  // all that precedes the header, or the first row
  std::int64_t title_lines = 0;

  // Whether the mark in a number such as 1,234 may be there to separate thousands.
  bool doubts(char mark, std::size_t column) const;
};

// `grouped` says that a group file gives the queries. Throws InputError.
TableLayout find_layout(const std::filesystem::path& path, std::string_view opening, bool grouped,
                        const ReadOptions& options);

}  // namespace Atoll::rank
