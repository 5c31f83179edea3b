// Reads back the tables that a run has written.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

#include "io/headings.hpp"
#include "io/input_file.hpp"
#include "io/row_reader.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {

inline constexpr const char* kRemedy = "; repeat the run with --resume to write the file again";

// Walks the rows of a table that a run has written, under its header.
class CsvRows {
 public:
  explicit CsvRows(const std::filesystem::path& file)
      : text_(read_text(file, kAlwaysUtf8)), reader_(text_, ','), file_(file) {
    reader_.next(header_);
  }

  bool has(std::string_view name) const { return std::ranges::count(header_.cells, name) > 0; }

  std::size_t column(std::string_view name) const {
    if (const auto found = find_column(header_, name, 0)) return *found;
    fail(1, "there is no column " + quote(name));
  }

  void require_columns(std::size_t count) const {
    if (header_.cells.size() != count) fail(1, "these are not the run's columns");
  }

  bool next() {
    const bool found = reader_.next(row_);
    if (reader_.unclosed_quote() != 0) fail(row_.line, "a quote is never closed");
    if (found && row_.cells.size() != header_.cells.size())
      fail(row_.line, "this row does not match the header");
    return found;
  }

  std::string text(std::size_t column) const { return std::string(row_[column]); }

  double number(std::size_t column) const {
    if (const auto value = parse_real(row_[column])) return *value;
    fail(row_.line, quote(row_[column]) + " is not a number");
  }

 private:
  [[noreturn]] void fail(std::int64_t line, const std::string& fault) const {
    throw InputError(file_, line, fault + kRemedy);
  }

  std::string text_;
  RowReader reader_;
  std::filesystem::path file_;
  Row header_;
  Row row_;
};

// Undoes the apostrophe that keeps a spreadsheet from running a name as a formula.
inline std::string as_typed(const std::string& name) {
  return name.starts_with('\'') && name.find_first_of("=+-@\t\r") == 1 ? name.substr(1) : name;
}

}  // namespace Atoll
