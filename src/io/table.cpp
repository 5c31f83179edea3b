#include "io/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "io/chunks.hpp"
#include "io/numbers.hpp"
#include "io/pieces.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::string_view kSeparators = "\t;|,";  // the first wins a tie
constexpr std::size_t kSampleRows = 256;
constexpr std::size_t kSampleCells = 100'000;  // keeps the five trial splits of a wide table cheap
constexpr std::size_t kMinSampleRows = 4;
constexpr double kTotalTolerance = 1e-3;  // totals are often rounded

// The first rows, with the comments among them.
std::vector<Row> read_sample(RowReader& reader) {
  std::vector<Row> rows;
  std::size_t count = 0;
  std::size_t cells = 0;
  for (Row row;
       count < kSampleRows && (cells < kSampleCells || count < kMinSampleRows) && reader.next(row);) {
    count += row.is_comment ? 0 : 1;
    cells += row.cells.size();
    rows.push_back(row);
  }
  return rows;
}

// How well a separator explains the first rows.
struct SeparatorFit {
  char separator;
  int numeric_rows = 0;    // with two numbers or more
  std::int64_t words = 0;  // the other cells in those
  int split_rows = 0;
  bool rectangular_under_header = false;

  auto score() const {
    return std::tuple(numeric_rows, rectangular_under_header, -words, numeric_rows == 0 ? split_rows : 0);
  }
};

// Whether a number stands apart in the cell, as in "12 High St" or "Stop 3" but not in "bm25".
bool has_numeral(std::string_view cell) {
  unsigned char previous = ' ';
  return std::ranges::any_of(cell, [&](unsigned char letter) {
    const unsigned char before = std::exchange(previous, letter);
    return std::isdigit(letter) != 0 && std::isalnum(before) == 0 && before != '_';
  });
}

// 0 if the row is no header.
std::size_t width_as_header(const Row& row) {
  return row.width() > 1 && std::ranges::none_of(row.cells, has_numeral) ? row.width() : 0;
}

bool opens_with_word(const Row& row) { return !row[0].empty() && !is_number(row[0]); }

// Words with single numbers between them, as in "Run 3 of 2024".
bool is_prose(const Row& row) {
  const auto are_numbers = [](std::string_view one, std::string_view other) {
    return is_number(one) && is_number(other);
  };
  return opens_with_word(row) && std::ranges::adjacent_find(row.cells, are_numbers) == row.cells.end();
}

SeparatorFit try_separator(std::string_view text, char separator) {
  SeparatorFit fit{separator};
  std::size_t header_width = 0;
  RowReader reader(text, separator);
  for (const Row& row : read_sample(reader)) {
    // Any comment has blanks in it, but one with the other separators may be the header.
    if (row.is_comment && separator != ' ' && header_width == 0) header_width = width_as_header(row);
    if (row.is_comment) continue;
    const std::size_t numbers = row.numbers();
    fit.rectangular_under_header = row.width() <= header_width && header_width <= row.cells.size();
    if (!fit.rectangular_under_header) header_width = width_as_header(row);
    if (row.cells.size() > 1 && (separator != ' ' || numbers > 0)) ++fit.split_rows;
    if (numbers < 2 || (separator == ' ' && is_prose(row))) continue;
    ++fit.numeric_rows;
    fit.words += std::ssize(row.cells) - std::ranges::count(row.cells, "") - numbers;
  }
  return fit;
}

// The row with the most known headings before the numbers begin. A title may mention the same words, so the
// last such row wins, and may hold numbers, but only in one row.
std::optional<std::size_t> find_known_header(std::span<const Row> rows,
                                             const HeadingCounter& count_headings) {
  std::optional<std::size_t> header;
  int most_headings = 0;
  int numeric_rows = 0;
  bool past_title = false;
  for (std::size_t at = 0; at < rows.size() && numeric_rows < 2; ++at) {
    const Row& row = rows[at];
    if (row.is_comment) continue;
    const std::size_t numbers = row.numbers();
    if (numbers > 0 && most_headings >= kProofOfHeader) break;
    const int headings = count_headings(row);
    const bool is_plausible =
        headings >= kProofOfHeader || (!is_number(row[0]) && 2 * numbers <= row.width());
    const bool wins_tie = headings > 0 && headings == most_headings && numbers == 0 && !past_title;
    if (is_plausible && (headings > most_headings || wins_tie)) {
      header = at;
      most_headings = headings;
    } else if (numbers > 0) {
      past_title = header.has_value();
      if (numbers >= 2) numeric_rows += is_number(row[0]) ? 2 : 1;
    }
  }
  return header;
}

// A row with a number in it is data, so that a damaged first row cannot pass for a title, unless it is
// plainly unlike the data, as "Run 3 of 2024" is. `widest` is the sample's row with the most numbers.
bool is_title(const Row& row, const Row& next, const Row& widest) {
  const std::size_t numbers = row.numbers();
  if (row.is_comment) return true;
  if (std::ranges::any_of(row.cells, [](auto cell) { return parse_point(cell).has_value(); })) return false;
  if (numbers == 0) return true;
  if (row[0].empty() && row.width() > 2 && counts_up(row, 1, 0)) return true;  // a data frame's header
  const bool stands_apart = next.is_comment || next.line > row.line + 1;
  if (row.width() == widest.width())
    return stands_apart && numbers == 1 && opens_with_word(row) && widest.numbers() == widest.width();
  if (row.width() == 1) return next.width() > 2;
  if (!is_prose(row)) return false;
  if (next.numbers() == 0 && next.width() > row.width()) return true;  // above a header
  const bool begins_triangle = next.width() == row.width() + 1 && opens_with_word(next);
  return !begins_triangle && (is_number(widest[0]) || 2 * numbers < widest.numbers());
}

std::size_t count_title_rows(std::span<const Row> rows) {
  if (rows.empty()) return 0;
  const Row& widest = *std::ranges::max_element(
      rows, {}, [](const Row& row) { return std::pair(row.is_comment ? 0 : row.numbers(), row.line); });
  std::size_t count = 0;
  while (count < rows.size() && is_title(rows[count], rows[std::min(count + 1, rows.size() - 1)], widest))
    ++count;
  return count;
}

// Splitting a line takes several times its memory.
std::string_view without_long_lines(std::string_view text, const std::filesystem::path& file) {
  for (std::string_view rest = text; rest.size() > kLongestLine;) {
    const std::size_t last_break = rest.rfind('\n', kLongestLine);
    if (last_break == std::string_view::npos) throw InputError(file, line_limit());
    rest.remove_prefix(last_break + 1);
  }
  return text;
}

}  // namespace

char detect_separator(std::string_view text) {
  std::vector<SeparatorFit> fits;
  for (const char separator : kSeparators) fits.push_back(try_separator(text, separator));
  const SeparatorFit best = std::ranges::max(fits, {}, &SeparatorFit::score);
  // Names such as "Stop 12" make blanks look like a separator, so a header that fits goes first.
  return best.rectangular_under_header || best.score() >= try_separator(text, ' ').score() ? best.separator
                                                                                           : ' ';
}

Table::Table(std::string_view text, std::filesystem::path file, const HeadingCounter& count_headings)
    : file_(std::move(file)),
      separator_(detect_separator(without_long_lines(text, file_))),
      reader_(text, separator_) {
  std::vector<Row> rows = read_sample(reader_);
  if (reader_.unclosed_quote() != 0)
    throw InputError(file_, reader_.unclosed_quote(), RowReader::kUnclosedQuote);
  const std::optional<std::size_t> known_header = find_known_header(rows, count_headings);
  const std::size_t title_rows = known_header ? *known_header + 1 : count_title_rows(rows);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (rows[at].is_comment) continue;
    (at < title_rows ? row_above_body_ : body_.emplace_back()) = rows[at];
  }
  if (known_header) {
    header_ = row_above_body_;
  } else if (!body_.empty()) {
    find_header(std::span(rows).first(title_rows), count_headings);
  }
}

// The row above the data is a header if it is as wide. So is a comment, as NumPy writes headers.
void Table::find_header(std::span<const Row> title, const HeadingCounter& count_headings) {
  const Row& first = body_.front();
  const auto fits = [&](const Row& row) {
    return row.width() > 1 && (row.width() == first.width() || row.width() == first.cells.size());
  };
  const bool is_dated_title = row_above_body_.numbers() == 1 && opens_with_word(row_above_body_) &&
                              first.line > row_above_body_.line + 1 && first.numbers() == first.width();
  if (fits(row_above_body_) && !is_dated_title) header_ = row_above_body_;
  for (Row row : title) {
    // Programs such as NumPy write the header as a comment. One above an ordinary header is only a remark.
    const bool is_above_ordinary_header = !header_.is_comment && row.line < header_.line;
    if (!row.is_comment || is_above_ordinary_header) continue;
    if (count_headings(row) < kProofOfHeader) {
      // "#" may be a matrix's corner, and numbers its labels.
      const bool repeats_labels = body_.size() > 2 && row[1] == first[0] && row[2] == body_[1][0];
      const bool has_labels = row.numbers() == 0 || row[0].empty() || repeats_labels;
      if (header_.cells.empty() && row.line > row_above_body_.line && has_labels && fits(row)) header_ = row;
      continue;
    }
    if (separator_ == ' ' && row.width() + 1 == first.width()) row.cells.insert(row.cells.begin(), "#");
    if (fits(row) || (separator_ != ' ' && row.width() > first.width())) header_ = row;
  }
}

// Each piece is read as if it began with a row, which it does unless the one before ends inside a quote. From
// the first piece in doubt, the text is left to the serial reader, which also reports any fault.
void Table::read_pieces(const ParallelLoop& parallel_loop) {
  const std::vector<std::string_view> pieces = split_at_lines(reader_.rest());
  for (const std::string_view piece : pieces) piece_readers_.emplace_back(piece, separator_);
  std::vector<std::vector<Row>> rows_by_piece(pieces.size());
  std::atomic<std::size_t> row_count = body_.size();
  parallel_loop(std::ssize(pieces), [&](std::int64_t piece) {
    // Local, since neighbours in the vectors share cache lines.
    RowReader reader = std::move(piece_readers_[piece]);
    std::vector<Row> rows;
    for (Row row; reader.next(row);) {
      if (!row.is_comment) rows.push_back(row);
    }
    row_count += rows.size();
    rows_by_piece[piece] = std::move(rows);
    piece_readers_[piece] = std::move(reader);
  });

  body_.reserve(row_count);
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const RowReader& reader = piece_readers_[piece];
    std::vector<Row> rows = std::move(rows_by_piece[piece]);
    if (!reader.rest().empty() || reader.unclosed_quote() != 0) return;
    for (Row& row : rows) body_.emplace_back(std::move(row)).line += reader_.line() - 1;
    reader_.skip(pieces[piece].size(), reader.line() - 1);
  }
}

// A row takes several times the memory of its text, so they are counted before any is kept.
void Table::refuse_more_than(std::size_t max_rows) const {
  const std::string_view rest = reader_.rest();
  if (body_.size() + rest.size() <= max_rows || body_.size() + std::ranges::count(rest, '\n') < max_rows)
    return;
  RowReader counter(rest, separator_);
  std::size_t rows = body_.size();
  for (Row row; counter.next(row);) {
    if (row.is_comment || ++rows <= max_rows) continue;
    throw InputError(file_, reader_.line() - 1 + row.line,
                     fmt::format("this is past the limit of {} rows; use fewer", max_rows));
  }
}

void Table::read_all(std::size_t max_rows, const ParallelLoop& parallel_loop) {
  refuse_more_than(max_rows);
  if (parallel_loop) read_pieces(parallel_loop);
  for (Row row; reader_.next(row);) {
    if (!row.is_comment) body_.push_back(row);
  }
  if (reader_.unclosed_quote() != 0)
    throw InputError(file_, reader_.unclosed_quote(), RowReader::kUnclosedQuote);
}

std::string Table::origin_of(const Row& row) const {
  return line_of(file_, std::max<std::int64_t>(row.line, 1));
}

void Table::fail(const Row& row, const std::string& message) const {
  throw InputError(origin_of(row), message);
}

bool is_total_label(std::string_view cell) {
  const std::string word = to_upper(cell);
  return word.find("TOTAL") != std::string::npos ||
         (word.starts_with("SUM") && std::isalpha(static_cast<unsigned char>(word[3])) == 0);
}

bool adds_up_to(double sum, double total) { return std::abs(total - sum) <= kTotalTolerance * std::abs(sum); }

bool counts_up(const Row& row, std::size_t first_column, int start) {
  return std::all_of(row.cells.begin() + std::min(first_column, row.width()), row.cells.begin() + row.width(),
                     [&](std::string_view cell) { return parse_integer(cell) == start++; });
}

bool numbers_rows(std::span<const Row> rows, std::size_t column) {
  double expected = !rows.empty() && parse_number(rows.front()[column]) == 0 ? 0 : 1;
  return std::ranges::all_of(rows, [&](const Row& row) { return parse_number(row[column]) == expected++; });
}

}  // namespace Atoll
