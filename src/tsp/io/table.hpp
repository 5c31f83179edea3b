// Rows of cells, from text as spreadsheets and people save it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cells.hpp"
#include "tsp/io/cell.hpp"

namespace Atoll::tsp {

struct Row {
  std::int64_t line = 0;
  std::vector<std::string_view> cells;  // trimmed and unquoted; empty ones at the end are dropped

  std::string_view operator[](std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
  int numbers() const;
};

// Finds the separator by itself: tab, semicolon, bar, comma or white space. Empty rows and comments are
// dropped. The text must outlive the table. Faults are InputErrors.
class Table {
 public:
  Table(std::string_view text, std::filesystem::path file, char decimal_mark);

  const std::vector<Row>& rows() const { return rows_; }

  // Unless the decimal mark was given, refuses numbers that have both marks between them.
  double number(const Row& row, std::size_t column) const;
  // Refuses the numbers read so far if their only mark may just as well separate thousands. Where that
  // would change only their scale, it warns.
  void rule_out_thousands(std::vector<std::string>& warnings) const;

  [[noreturn]] void fail(const Row& row, const std::string& message) const;

 private:
  // What the numbers read so far say of their marks.
  struct Evidence {
    char mark = kUnknownMark;
    const Row* first_row = nullptr;  // to have it
    std::string_view first_cell;
    bool surely_decimal = false;
    bool small_whole_numbers = false;
  };

  std::filesystem::path file_;
  char decimal_mark_;
  char separator_;
  std::vector<Row> rows_;
  CellStore store_;
  mutable Evidence evidence_;
};

}  // namespace Atoll::tsp
