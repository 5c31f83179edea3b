#include "rank/io/table_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace Atoll::rank {

TableParser::TableParser(const TableLayout& layout, const ReadOptions& options)
    : layout_(layout),
      options_(options),
      points_are_decimal_(layout.numbers.points_are_decimal()),
      last_id_(std::max(std::ranges::max(layout.roles), 0)),
      is_log_(layout.has(TableLayout::kPosition)),
      has_blanks_(layout.roles.size()) {}

bool TableParser::parse(std::string_view line, ParsedRow& row, std::vector<FeatureValue>& entries) {
  if (!reader_.emplace(line, layout_.separator).next(row_)) {
    if (reader_->unclosed_quote() == 0) return false;
    throw BadLine("a quote is not closed on its line; close it, or remove the line break");
  }
  // The header may come again, in files that were joined.
  if (row_.is_comment || std::ranges::equal(row_.cells, layout_.header)) return false;
  if (row_[0].starts_with('#') && !line.starts_with('"') && is_struck_out()) return false;
  try {
    read_cells(row, entries);
  } catch (const BadLine& error) {
    if (!is_total_label(row_[0]) && !is_total_label(row_[1])) throw;
    throw BadLine(fmt::format("{}. If this is a row of totals, remove it", error.what()));
  }
  return true;
}

// "#N/A" and a query such as "#shoes" are cells, in a line that has a row's shape.
bool TableParser::is_struck_out() const {
  const int role = layout_.roles.front();
  const bool hides_number = (role >= 0 || role == TableLayout::kLabel) && is_number(row_[0].substr(1));
  return hides_number || row_.cells.size() < layout_.roles.size() || row_.numbers() == 0;
}

void TableParser::read_cells(ParsedRow& row, std::vector<FeatureValue>& entries) {
  const std::size_t columns = layout_.roles.size();
  const std::size_t width = std::max(row_.width(), columns);
  row = {0, {}, {}, row_.cells.size() < columns || width > columns};
  for (std::size_t column = 0; column < width; ++column) {
    const std::string_view cell = row_[column];
    const int role = column < columns ? layout_.roles[column] : role_of_extra_cell(column);
    if (role >= 0) {
      entries.push_back({role, read_feature(column, role)});
    } else if (role == TableLayout::kLabel && is_log_) {
      row.exposure.clicks = static_cast<float>(read_amount(column, "the number of clicks"));
    } else if (role == TableLayout::kLabel && options_.need_labels) {
      row.label = to_label(cell, read_number(column));
    } else if (role == TableLayout::kQuery) {
      row.query = cell.starts_with("qid:") ? cell.substr(4) : cell;
      if (row.query.empty()) throw BadLine("the query's cell is empty; give every row its query");
    } else if (role == TableLayout::kName || role == TableLayout::kTitle) {
      row.name = cell;
    } else if (role == TableLayout::kQueryText) {
      row.query_text = cell;
    } else if (role == TableLayout::kWeight) {
      row.weight = read_amount(column, "the weight");
    } else if (role == TableLayout::kPosition) {
      row.exposure.position = static_cast<float>(read_amount(column, "the position"));
    } else if (role == TableLayout::kImpressions) {
      row.exposure.impressions = static_cast<float>(read_amount(column, "the number of impressions"));
    }
  }
}

int TableParser::role_of_extra_cell(std::size_t column) const {
  const std::size_t id = last_id_ + 1 + column - layout_.roles.size();
  if (layout_.header.empty() && id <= kHighestFeatureId) return static_cast<int>(id);
  throw BadLine(
      fmt::format("there are {} cells under {} columns; put quotes round a cell that holds the separator",
                  row_.width(), layout_.roles.size()));
}

double TableParser::read_feature(std::size_t column, int id) {
  const std::string_view cell = row_[column];
  double value = 0;
  if (points_are_decimal_ && scan_value(cell.begin(), cell.end(), value) == cell.end()) return value;
  const std::optional<double> number = read_number(column);
  if (number && fits_float(*number)) return *number;
  if (is_missing(cell)) {
    if (column < has_blanks_.size()) has_blanks_[column] = true;
    return 0;
  }
  if (layout_.header.empty()) return to_value(cell, number, fmt::format("feature {}", id));
  return to_value(cell, number, "column " + quote(layout_.feature_names[id]),
                  ", or list the column in rank.ignore_columns");
}

// Unlike a feature's, its blank is no 0.
double TableParser::read_amount(std::size_t column, const char* what) const {
  const std::optional<double> number = read_number(column);
  if (number && *number >= 0 && fits_float(*number)) return *number;
  throw BadLine(fmt::format("{} is {}; give a {}", what, quote(row_[column]),
                            number > 0 ? "smaller number" : "number from 0"));
}

// A feature that is read at one scale throughout ranks alike, so a likely decimal mark will do. But rows yet
// to come may change the scale, and a decimal comma is only trusted between semicolons.
std::optional<double> TableParser::read_number(std::size_t column) const {
  using enum NumberFormat::Certainty;
  const std::string_view cell = row_[column];
  const auto [mark, certainty] = layout_.numbers.decide(cell, column);
  if (certainty == kAmbiguous || (certainty == kLikely && mark == ',' && layout_.separator != ';')) {
    throw BadLine(
        NumberFormat::describe_ambiguity(cell) +
        "; save the file with commas between its cells, decimal points, and no thousands separators");
  }
  const std::optional<double> number = parse_number(cell, mark);
  return number ? number : parse_boolean(cell);
}

}  // namespace Atoll::rank
