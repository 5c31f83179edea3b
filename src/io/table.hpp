// The one reader of delimited tables: it settles a file's separator, title and header from its first rows.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/row_reader.hpp"

namespace Atoll {

// Tab, semicolon, bar, comma, or a space for any run of blanks.
char detect_separator(std::string_view text);

// How many of the headings that the caller looks for are in a row.
using HeadingCounter = std::function<int(const Row&)>;
inline constexpr int kProofOfHeader = 2;  // so many make a row the header, even among numbers

// Calls body(0) to body(count - 1), on any threads, beginning them in that order.
using ParallelLoop = std::function<void(std::int64_t count, const std::function<void(std::int64_t)>& body)>;

// Faults are InputErrors that name the file and line. The text must outlive the table.
class Table {
 public:
  // Reads only the first rows, which is all that a caller who streams the rest needs.
  Table(std::string_view text, std::filesystem::path file, const HeadingCounter& count_headings);

  // Reads the other rows, and refuses more than `max_rows` in all.
  void read_all(std::size_t max_rows, const ParallelLoop& parallel_loop = {});

  char separator() const { return separator_; }
  // The last row above the data that is no comment, and the header. Each has no cells if there is none.
  const Row& row_above_body() const { return row_above_body_; }
  const Row& header() const { return header_; }
  // Without comments and empty rows.
  std::span<const Row> body() const { return body_; }

  // The file and the line.
  std::string origin_of(const Row& row) const;
  [[noreturn]] void fail(const Row& row, const std::string& message) const;

 private:
  void find_header(std::span<const Row> title, const HeadingCounter& count_headings);
  void refuse_more_than(std::size_t max_rows) const;
  void read_pieces(const ParallelLoop& parallel_loop);

  std::filesystem::path file_;
  char separator_;
  RowReader reader_;
  std::vector<RowReader> piece_readers_;  // which own some of the cells
  Row row_above_body_;
  Row header_;
  std::vector<Row> body_;
};

// An ordinary row may be called Total, so a row of totals is known by both its label and its numbers.
bool is_total_label(std::string_view cell);
bool adds_up_to(double sum, double total);
inline constexpr const char* kRowOfTotals = "this row adds up the others; remove the row of totals";

// Whether the cells from `first_column` on are start, start + 1 and so on, as data frames number columns.
bool counts_up(const Row& row, std::size_t first_column, int start);

// Whether a column numbers the rows, from 0 or 1.
bool numbers_rows(std::span<const Row> rows, std::size_t column);

}  // namespace Atoll
