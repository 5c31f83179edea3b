// Rows of cells, from text as spreadsheets and people save it.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace Atoll::tsp {

struct Row {
  std::int64_t line = 0;
  std::vector<std::string_view> cells;  // trimmed and unquoted; empty ones at the end are dropped

  std::string_view operator[](std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
  int numbers() const;
};

// With a decimal point or a decimal comma.
std::optional<double> parse_cell(std::string_view cell);

// Finds the separator by itself: tab, semicolon, bar, comma or white space. Empty rows and comments are
// dropped. The text must outlive the table. Faults are InputErrors.
class Table {
 public:
  Table(std::string_view text, std::filesystem::path file);

  const std::vector<Row>& rows() const { return rows_; }

  // Refuses a mix of decimal points and commas, where one of them would separate thousands.
  double number(const Row& row, std::size_t column) const;

  [[noreturn]] void fail(const Row& row, const std::string& message) const;

 private:
  std::filesystem::path file_;
  std::vector<Row> rows_;
  std::deque<std::string> unquoted_;
  mutable char decimal_mark_ = 0;
};

}  // namespace Atoll::tsp
