#include "io/row_reader.hpp"

#include <algorithm>
#include <cctype>

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

void skip_padding(std::string_view& text, char separator) {
  while (!text.empty() && is_blank(text.front()) && (text.front() != separator || separator == ' '))
    text.remove_prefix(1);
}

// Removes and returns all before the next separator or line end.
inline std::string_view take_plain(std::string_view& text, char separator) {
  const auto* const begin = text.begin();
  const auto* end = std::find_if(begin, text.end(), [separator](char letter) {
    return letter == separator ||
           (letter <= ' ' && (letter == '\n' || (separator == ' ' && is_blank(letter))));
  });
  text = {end, text.end()};
  while (end != begin && is_blank(end[-1])) --end;
  return {begin, end};
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

}  // namespace

std::size_t Row::width() const {
  return std::find_if(cells.rbegin(), cells.rend(), [](auto cell) { return !cell.empty(); }).base() -
         cells.begin();
}

std::size_t Row::numbers() const { return std::ranges::count_if(cells, is_number); }

bool RowReader::next(Row& row) {
  while (!rest_.empty() && unclosed_quote_ == 0) {
    row.line = line_;
    skip_padding(rest_, separator_);
    row.is_comment = rest_.starts_with('#') && take_comment(row);
    if (!row.is_comment && !take_row(rest_, row)) unclosed_quote_ = row.line;
    row.is_comment |= row[0].starts_with("# ") && row.numbers() < 2;  // one that a spreadsheet has quoted
    if (!rest_.empty()) rest_.remove_prefix(1);
    ++line_;
    if (unclosed_quote_ == 0 && row.width() > 0) return true;
  }
  return false;
}

// "# " always opens a comment, but "#12 High Street" and "#N/A" are cells.
bool RowReader::take_comment(Row& row) {
  std::string_view text = first_line(rest_).substr(1);
  const std::size_t length = 1 + text.size();
  const char opening = text.empty() ? ' ' : text.front();
  const bool well_formed = take_row(text, row);
  const bool is_marked = is_blank(opening) || opening == '#' || opening == '"' || opening == separator_;
  const bool is_lone_value = std::isdigit(static_cast<unsigned char>(opening)) != 0 || row[0] == "N/A";
  const bool is_prose = row.width() <= 1 ? !is_lone_value : separator_ == ' ' && row.numbers() < 2;
  if (well_formed && !is_marked && !is_prose) return false;
  rest_.remove_prefix(length);
  return true;
}

// Stops before the line end. Returns false at a quote that is never closed.
bool RowReader::take_row(std::string_view& text, Row& row) {
  const char separator = separator_;
  row.cells.clear();
  while (true) {
    skip_padding(text, separator);
    if (!text.starts_with('"')) {
      row.cells.push_back(take_plain(text, separator));
    } else if (!take_quoted(text, row)) {
      return false;
    }
    if (separator == ' ') {  // where a comment may follow the numbers
      skip_padding(text, separator);
      if (text.starts_with('#') && (text.starts_with("# ") || is_number(row.cells.back())))
        text.remove_prefix(first_line(text).size());
    }
    if (text.empty() || text.front() == '\n') return true;
    if (separator != ' ') text.remove_prefix(1);
  }
}

bool RowReader::take_quoted(std::string_view& text, Row& row) {
  std::size_t end = text.find('"', 1);
  while (end != std::string_view::npos && text.substr(end + 1).starts_with('"'))
    end = text.find('"', end + 2);
  if (end == std::string_view::npos) return false;
  std::string_view content = text.substr(1, end - 1);
  line_ += std::ranges::count(content, '\n');
  text.remove_prefix(end + 1);
  const std::string_view after = take_plain(text, separator_);
  if (!after.empty() || content.find('"') != std::string_view::npos) {
    std::string& joined = unescaped_.emplace_front();
    for (std::size_t at = 0; at < content.size(); at += content[at] == '"' ? 2 : 1) joined += content[at];
    content = joined.append(after);
  }
  row.cells.push_back(trim(content));
  return true;
}

}  // namespace Atoll
