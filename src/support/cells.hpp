// The cells of CSV and its kin.
#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <string_view>

namespace Atoll {

struct Cell {
  std::string_view text;  // without its quotes and outer blanks
  bool ends_row = false;
};

// Holds the few cells that differ from every stretch of their file, such as those with a doubled quote.
using CellStore = std::forward_list<std::string>;

// Removes and returns the first cell, with the separator or line end after it. A space as the separator
// stands for any run of blanks. Returns nothing at a quote that is never closed.
std::optional<Cell> take_cell(std::string_view& text, char separator, CellStore& store);

}  // namespace Atoll
