// Users' text as a cell of a CSV file that a spreadsheet will not run as a formula.
#pragma once

#include <string>

#include "support/text.hpp"

namespace Atoll {

inline std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r\n") == 0) text.insert(0, "'");
  if (text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

// A negative number is no formula, and stays a number.
inline std::string csv_cell(const std::string& cell) {
  return cell.starts_with('-') && parse_real(cell) ? cell : csv_text(cell);
}

}  // namespace Atoll
