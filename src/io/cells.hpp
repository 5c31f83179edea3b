// The cells of CSV and its kin.
#pragma once

#include <algorithm>
#include <forward_list>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace Atoll {

struct Cell {
  std::string_view text;  // without its quotes and outer blanks
  bool ends_row = false;
};

// Holds the few cells that differ from every stretch of their file, such as those with a doubled quote.
using CellStore = std::forward_list<std::string>;

namespace cells {

inline void skip_padding(std::string_view& text, char separator) {
  while (!text.empty() && is_blank(text.front()) && (text.front() != separator || separator == ' '))
    text.remove_prefix(1);
}

inline std::string_view take_plain(std::string_view& text, char separator) {
  const auto* end = std::find_if(text.begin(), text.end(), [separator](char letter) {
    return letter == separator ||
           (letter <= ' ' && (letter == '\n' || (separator == ' ' && is_blank(letter))));
  });
  const auto* const begin = text.begin();
  text = {end, text.end()};
  while (end != begin && is_blank(end[-1])) --end;
  return {begin, end};
}

std::optional<std::string_view> take_quoted(std::string_view& text, char separator, CellStore& store);

}  // namespace cells

// Removes and returns the first cell, with the separator or line end after it. A space as the separator
// stands for any run of blanks. Returns nothing at a quote that is never closed. Inline for the sake of large
// tables.
inline std::optional<Cell> take_cell(std::string_view& text, char separator, CellStore& store) {
  cells::skip_padding(text, separator);
  const std::optional<std::string_view> content =
      text.starts_with('"') ? cells::take_quoted(text, separator, store) : cells::take_plain(text, separator);
  if (!content) return std::nullopt;
  if (separator == ' ') cells::skip_padding(text, separator);
  const bool ends_row = text.empty() || text.front() == '\n';
  if (!text.empty() && (ends_row || separator != ' ')) text.remove_prefix(1);
  return Cell{*content, ends_row};
}

}  // namespace Atoll
