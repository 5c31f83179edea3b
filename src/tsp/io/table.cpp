#include "tsp/io/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <tuple>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::string_view kSeparators = "\t;|, ";  // a space stands for any run of blanks
constexpr std::size_t kSampledRows = 100;
constexpr std::string_view kSettleMark = "set tsp.decimal to point or comma";

class RowReader {
 public:
  RowReader(std::string_view text, char separator, CellStore& store)
      : rest_(text), separator_(separator), store_(store) {}

  // Stops short at a quote that is never closed.
  std::vector<Row> read(std::size_t most) {
    std::vector<Row> rows;
    while (!rest_.empty() && rows.size() < most && open_quote == 0) {
      const bool quoted = rest_.starts_with('"');
      Row row = read_row();
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty() && (rows.empty() || !is_comment(row) || (quoted && row.numbers() >= 2)))
        rows.push_back(std::move(row));
    }
    return rows;
  }

  std::int64_t open_quote = 0;  // its line

 private:
  // "#12 High Street" and "#N/A" are cells. A first row is kept whatever it is, as "# x y" may be a header.
  bool is_comment(const Row& row) const {
    const bool prose = row.cells.size() == 1
                           ? row[0].size() > 1 && std::isalpha(static_cast<unsigned char>(row[0][1])) != 0 &&
                                 row[0] != "#N/A"
                           : separator_ == ' ' && row.numbers() < 2;
    return row[0] == "#" || row[0].starts_with("# ") || row[0].starts_with("##") ||
           (row[0].starts_with('#') && prose);
  }

  Row read_row() {
    Row row{line_, {}};
    for (bool ended = false; !ended;) {
      const char* const before = rest_.data();
      const std::optional<Cell> cell = take_cell(rest_, separator_, store_);
      if (!cell) {
        open_quote = line_;
        break;
      }
      line_ += std::count(before, rest_.data(), '\n');
      row.cells.push_back(cell->text);
      ended = cell->ends_row;
    }
    return row;
  }

  std::string_view rest_;
  char separator_;
  CellStore& store_;
  std::int64_t line_ = 1;
};

// The one that finds two numbers in the most rows, and then leaves the fewest other words in them. Failing
// that, the one that splits the most.
char detect_separator(std::string_view text) {
  return *std::ranges::min_element(kSeparators, {}, [&](char separator) {
    CellStore store;
    int numeric_rows = 0;
    std::int64_t words = 0;
    std::int64_t split_rows = 0;
    for (const Row& row : RowReader(text, separator, store).read(kSampledRows)) {
      split_rows += int{row.cells.size() > 1};
      if (row.numbers() < 2) continue;
      ++numeric_rows;
      words += std::ssize(row.cells) - std::ranges::count(row.cells, "") - row.numbers();
    }
    return std::tuple(-numeric_rows, words, numeric_rows == 0 ? -split_rows : 0);
  });
}

}  // namespace

int Row::numbers() const {
  return static_cast<int>(
      std::ranges::count_if(cells, [](std::string_view cell) { return parse_cell(cell).has_value(); }));
}

Table::Table(std::string_view text, std::filesystem::path file, char decimal_mark)
    : file_(std::move(file)), decimal_mark_(decimal_mark), separator_(detect_separator(text)) {
  if (text.find('\0') != std::string_view::npos || text.starts_with("PK\3\4")) {
    throw InputError(file_, "this is not a text file; save it as CSV");
  }
  RowReader reader(text, separator_, store_);
  rows_ = reader.read(std::numeric_limits<std::size_t>::max());
  if (reader.open_quote != 0)
    throw InputError(file_, reader.open_quote, "a quote is never closed; close or remove it");
  if (rows_.empty()) throw InputError(file_, "the file is empty; give it one city a row");
}

double Table::number(const Row& row, std::size_t column) const {
  const std::string_view cell = row[column];
  const std::optional<double> value =
      decimal_mark_ != kUnknownMark ? parse_cell(cell, decimal_mark_) : parse_cell(cell);
  if (!value) {
    fail(row, fmt::format("column {} {}; give a finite number", column + 1,
                          cell.empty() ? "is empty" : "holds " + quote(cell)));
  }
  if (decimal_mark_ != kUnknownMark) return *value;

  const std::size_t at = cell.find_first_of(".,");
  if (at == std::string_view::npos) {
    evidence_.surely_decimal |= std::abs(*value) >= 1000;
    evidence_.small_whole_numbers |= *value != 0;
    return *value;
  }
  if (evidence_.mark == kUnknownMark) {
    evidence_.mark = cell[at];
    evidence_.first_row = &row;
    evidence_.first_cell = cell;
  }
  if (cell[at] != evidence_.mark || at != cell.find_last_of(".,"))
    fail(row, fmt::format("the marks in {} leave the decimal mark in doubt; {}", quote(cell), kSettleMark));
  evidence_.surely_decimal |= !is_grouped(cell, evidence_.mark);
  return *value;
}

void Table::rule_out_thousands(std::vector<std::string>& warnings) const {
  if (evidence_.mark == kUnknownMark || evidence_.surely_decimal) return;
  if (evidence_.small_whole_numbers || evidence_.mark == separator_) {
    fail(*evidence_.first_row, fmt::format("the '{}' in {} may mark decimals or thousands; {}",
                                           evidence_.mark, quote(evidence_.first_cell), kSettleMark));
  }
  if (evidence_.mark == ',' || separator_ == ';') {
    warnings.push_back(fmt::format("the '{}' in {} is read as a decimal mark, but may mark thousands; {}",
                                   evidence_.mark, quote(evidence_.first_cell), kSettleMark));
  }
}

void Table::fail(const Row& row, const std::string& message) const {
  throw InputError(file_, row.line, message);
}

}  // namespace Atoll::tsp
