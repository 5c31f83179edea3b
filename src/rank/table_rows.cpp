#include "rank/table_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace Atoll::rank {

namespace {

// Throws BadLine for a number such as 1,234 or 1.234, whichever has this mark.
void refuse_thousands(std::string_view cell, char mark) {
  const std::size_t at = cell.find(mark);
  if (at == std::string_view::npos || cell.size() - at != 4 || !parse_integer(cell.substr(at + 1))) return;
  const std::int64_t whole = parse_integer(cell.substr(0, at)).value_or(0);
  if (whole == 0 || whole <= -1000 || whole >= 1000) return;
  throw BadLine(
      fmt::format("the {} in {} may mark decimals or thousands; save the file with decimal points "
                  "and without thousands separators",
                  mark == ',' ? "comma" : "point", quote(cell)));
}

}  // namespace

bool TableParser::parse(std::string_view line, Row& row, std::vector<Entry>& entries) {
  // The header may come again, in files that were joined.
  const std::string_view content = trim(line);
  if (content.starts_with('#') || content == layout_.header) return false;
  store_.clear();
  split_cells(line, layout_.separator, store_, cells_);
  if (std::ranges::all_of(cells_, &std::string_view::empty)) return false;
  while (cells_.size() > layout_.roles.size() && cells_.back().empty()) cells_.pop_back();

  row = {0, {}, {}, cells_.size() != layout_.roles.size()};
  if (cells_.size() < layout_.roles.size()) cells_.resize(layout_.roles.size());
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    const std::string_view cell = cells_[column];
    const int role = column < layout_.roles.size() ? layout_.roles[column] : role_of_extra_cell(column);
    if (role >= 0) {
      entries.push_back({role, read_feature(cell, role)});
    } else if (role == TableLayout::kLabel && options_.need_labels) {
      row.label = read_label(with_decimal_point(cell));
    } else if (role == TableLayout::kQuery) {
      row.query = cell.starts_with("qid:") ? cell.substr(4) : cell;
      if (row.query.empty()) throw BadLine("the query's cell is empty; give every row its query");
    } else if (role == TableLayout::kName) {
      row.name = cell;
    }
  }
  return true;
}

int TableParser::role_of_extra_cell(std::size_t column) const {
  const std::size_t id = std::max(layout_.roles.back(), 0) + 1 + column - layout_.roles.size();
  if (layout_.header.empty() && id <= kHighestFeatureId) return static_cast<int>(id);
  throw BadLine(
      fmt::format("there are {} cells under {} columns; put quotes round a cell that holds the separator",
                  cells_.size(), layout_.roles.size()));
}

float TableParser::read_feature(std::string_view cell, int id) const {
  if (layout_.decimal_commas) refuse_thousands(cell, '.');
  float value = 0;
  const char* const end = cell.data() + cell.size();
  if (cell.empty() || scan_value(cell.data(), end, value) == end) return value;
  const std::string upper = to_upper(cell);
  if (upper == "TRUE" || upper == "FALSE") return upper == "TRUE" ? 1 : 0;
  if (layout_.header.empty()) return read_value(with_decimal_point(cell), fmt::format("feature {}", id));
  return read_value(with_decimal_point(cell), "column " + quote(layout_.feature_names[id]),
                    ", or list the column in rank.ignore_columns");
}

// Between semicolons a comma is a decimal one. Elsewhere it is too, unless it could be marking thousands.
std::string TableParser::with_decimal_point(std::string_view cell) const {
  std::string number(cell);
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos) return number;
  number[comma] = '.';
  if (!parse_real(number)) return std::string(cell);
  if (layout_.separator != ';') refuse_thousands(cell, ',');
  return number;
}

}  // namespace Atoll::rank
