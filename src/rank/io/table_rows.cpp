#include "rank/io/table_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// With either mark; a comma that is no decimal one stays, for the error message.
std::string with_decimal_point(std::string_view cell) {
  std::string number(cell);
  if (cell.find(',') != std::string_view::npos && is_numeric(cell)) std::ranges::replace(number, ',', '.');
  return number;
}

}  // namespace

bool TableParser::parse(std::string_view line, Row& row, std::vector<Entry>& entries) {
  // The header may come again, in files that were joined.
  const std::string_view content = trim(line);
  if (content == layout_.header || is_comment(content)) return false;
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
      entries.push_back({role, read_feature(cell, column, role)});
    } else if (role == TableLayout::kLabel && options_.need_labels) {
      refuse_thousands(cell, column);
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

// "#N/A" and a query such as "#shoes" are cells, in a line that has a row's shape.
bool TableParser::is_comment(std::string_view line) {
  if (!line.starts_with('#')) return false;
  if (line.size() == 1 || line[1] == ' ' || line[1] == '#') return true;
  try {
    split_cells(line, layout_.separator, store_, cells_);
  } catch (const BadLine&) {
    return true;
  }
  const int role = layout_.roles.front();
  const bool struck_out = (role >= 0 || role == TableLayout::kLabel) && is_numeric(cells_[0].substr(1));
  return struck_out || cells_.size() < layout_.roles.size() || std::ranges::none_of(cells_, is_numeric);
}

int TableParser::role_of_extra_cell(std::size_t column) const {
  const std::size_t id = std::max(layout_.roles.back(), 0) + 1 + column - layout_.roles.size();
  if (layout_.header.empty() && id <= kHighestFeatureId) return static_cast<int>(id);
  throw BadLine(
      fmt::format("there are {} cells under {} columns; put quotes round a cell that holds the separator",
                  cells_.size(), layout_.roles.size()));
}

float TableParser::read_feature(std::string_view cell, std::size_t column, int id) const {
  float value = 0;
  const char* const end = cell.data() + cell.size();
  const bool plain = cell.empty() || scan_value(cell.data(), end, value) == end;
  if (!plain || layout_.decimal_mark != '.') refuse_thousands(cell, column);
  if (plain) return value;
  const std::string upper = to_upper(cell);
  if (upper == "TRUE" || upper == "FALSE") return upper == "TRUE" ? 1 : 0;
  if (layout_.header.empty()) return read_value(with_decimal_point(cell), fmt::format("feature {}", id));
  return read_value(with_decimal_point(cell), "column " + quote(layout_.feature_names[id]),
                    ", or list the column in rank.ignore_columns");
}

void TableParser::refuse_thousands(std::string_view cell, std::size_t column) const {
  constexpr std::size_t kLastGroup = 4;  // with its mark
  if (cell.size() <= kLastGroup) return;
  const char mark = cell[cell.size() - kLastGroup];
  if ((mark != '.' && mark != ',') || !layout_.doubts(mark, column) || !is_grouped(cell, mark)) return;
  throw BadLine(
      fmt::format("the {} in {} may mark decimals or thousands; save the file with commas between its cells, "
                  "decimal points, and no thousands separators",
                  mark == ',' ? "comma" : "point", quote(cell)));
}

}  // namespace Atoll::rank
