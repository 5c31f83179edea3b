// Splits delimited text into rows of cells. Quoting follows RFC 4180, blanks around a cell are padding, and a
// space as the separator stands for any run of blanks.
#pragma once

#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace Atoll {

struct Row {
  std::int64_t line = 0;  // where it begins, from 1
  std::vector<std::string_view> cells;
  bool is_comment = false;  // if so, the cells are those after its '#'

  // Cells past the end are empty.
  std::string_view operator[](std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
  // Without the empty cells at its end.
  std::size_t width() const;
  std::size_t numbers() const;
};

// Cells are views that last as long as both the text and the reader.
class RowReader {
 public:
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // Reads the next row that is not empty. Returns false at the end, or at a quote that is never closed.
  bool next(Row& row);

  // The text that is still to be read, and the line on which it begins.
  std::string_view rest() const { return rest_; }
  std::int64_t line() const { return line_; }
  // Passes over whole rows.
  void skip(std::size_t bytes, std::int64_t lines) {
    rest_.remove_prefix(bytes);
    line_ += lines;
  }

  // The line of the row with that quote, or 0.
  std::int64_t unclosed_quote() const { return unclosed_quote_; }
  static constexpr const char* kUnclosedQuote = "a quote is never closed; close or remove it";

 private:
  bool take_comment(Row& row);
  bool take_row(std::string_view& text, Row& row);
  bool take_quoted(std::string_view& text, Row& row);

  std::string_view rest_;
  char separator_;
  std::int64_t line_ = 1;
  std::int64_t unclosed_quote_ = 0;
  std::forward_list<std::string> unescaped_;  // cells that differ from their text, as by a doubled quote
};

}  // namespace Atoll
