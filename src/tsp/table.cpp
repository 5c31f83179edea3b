#include "tsp/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::string_view kSeparators = "\t;|, ";  // a space stands for any run of blanks
constexpr std::size_t kSampledRows = 100;

class RowReader {
 public:
  RowReader(std::string_view text, char separator, std::deque<std::string>& unquoted)
      : rest_(text), separator_(separator), unquoted_(unquoted) {}

  // Stops short at a quote that is never closed.
  std::vector<Row> read(std::size_t most) {
    std::vector<Row> rows;
    while (!rest_.empty() && rows.size() < most && open_quote == 0) {
      Row row = read_row();
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      // "#12 High Street" may be a stop, and "# x y" a header.
      const bool comment = !rows.empty() && row[0].starts_with('#') && (row.numbers() < 2 || row[0] == "#");
      if (!row.cells.empty() && !comment) rows.push_back(std::move(row));
    }
    return rows;
  }

  std::int64_t open_quote = 0;  // its line

 private:
  bool is_blank(char letter) const { return letter == ' ' || (letter == '\t' && separator_ != '\t'); }
  bool ends_cell(char letter) const {
    return letter == '\n' || letter == separator_ || (separator_ == ' ' && letter == '\t');
  }

  Row read_row() {
    Row row{line_++, {}};
    for (char after = 0; after != '\n' && !rest_.empty();) {
      while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
      const bool quoted = rest_.starts_with('"');
      const std::string_view inside = quoted ? read_quoted() : "";
      const std::size_t length =
          std::ranges::find_if(rest_, [&](char letter) { return ends_cell(letter); }) - rest_.begin();
      const std::string_view plain = rest_.substr(0, length);
      row.cells.push_back(trim(!quoted ? plain
                               : trim(plain).empty()
                                   ? inside
                                   : unquoted_.emplace_back(std::string(inside).append(plain))));
      after = length < rest_.size() ? rest_[length] : '\n';
      rest_.remove_prefix(std::min(length + 1, rest_.size()));
    }
    return row;
  }

  std::string_view read_quoted() {
    std::size_t end = rest_.find('"', 1);
    while (end != std::string_view::npos && rest_.substr(end + 1).starts_with('"'))
      end = rest_.find('"', end + 2);
    if (end == std::string_view::npos) {
      open_quote = line_ - 1;
      rest_ = {};
      return {};
    }
    const std::string_view inside = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    line_ += std::ranges::count(inside, '\n');
    if (inside.find('"') == std::string_view::npos) return inside;
    std::string& single = unquoted_.emplace_back();
    for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) single += inside[at];
    return single;
  }

  std::string_view rest_;
  char separator_;
  std::deque<std::string>& unquoted_;
  std::int64_t line_ = 1;
};

// The one that finds two numbers in the most rows, and then leaves the fewest other words in them. Failing
// that, the one that splits the most.
char detect_separator(std::string_view text) {
  return *std::ranges::min_element(kSeparators, {}, [&](char separator) {
    std::deque<std::string> unquoted;
    int numeric_rows = 0;
    std::int64_t words = 0;
    std::int64_t split_rows = 0;
    for (const Row& row : RowReader(text, separator, unquoted).read(kSampledRows)) {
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

std::optional<double> parse_cell(std::string_view cell) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";  // as web pages print coordinates
  if (cell.starts_with(kMinusSign)) return parse_cell("-" + std::string(cell.substr(kMinusSign.size())));
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos || comma == 0 || comma + 1 == cell.size()) return parse_real(cell);
  std::string with_point(cell);
  with_point[comma] = '.';
  return parse_real(with_point);
}

Table::Table(std::string_view text, std::filesystem::path file) : file_(std::move(file)) {
  if (text.find('\0') != std::string_view::npos || text.starts_with("PK\3\4")) {
    throw InputError(file_, "this is not a text file; save it as CSV");
  }
  RowReader reader(text, detect_separator(text), unquoted_);
  rows_ = reader.read(std::numeric_limits<std::size_t>::max());
  if (reader.open_quote != 0)
    throw InputError(file_, reader.open_quote, "a quote is never closed; close or remove it");
  if (rows_.empty()) throw InputError(file_, "the file is empty; give it one city a row");
}

double Table::number(const Row& row, std::size_t column) const {
  const std::string_view cell = row[column];
  const std::optional<double> value = parse_cell(cell);
  if (!value) {
    fail(row, fmt::format("column {} {}; give a finite number", column + 1,
                          cell.empty() ? "is empty" : "holds " + quote(cell)));
  }
  if (const std::size_t mark = cell.find_first_of(".,"); mark != std::string_view::npos) {
    if (decimal_mark_ != 0 && decimal_mark_ != cell[mark]) {
      fail(row,
           fmt::format(
               "{} has '{}' where earlier numbers have '{}'; use one decimal mark, and none for thousands",
               quote(cell), cell[mark], decimal_mark_));
    }
    decimal_mark_ = cell[mark];
  }
  return *value;
}

void Table::fail(const Row& row, const std::string& message) const {
  throw InputError(file_, row.line, message);
}

}  // namespace Atoll::tsp
