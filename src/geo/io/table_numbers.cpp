#include "geo/io/table_numbers.hpp"

#include <fmt/core.h>

#include "cluster/blocks.hpp"
#include "geo/io/distances.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

std::optional<double> distance_in_words(std::string_view cell) {
  const std::string word = to_upper(cell);
  if (word == "INF" || word == "INFINITY" || word == "∞") return kNoRoad;
  if (is_blank_distance(cell) || is_missing(cell) || word == "NAN") return kNotGiven;
  return std::nullopt;
}

std::string ask_for_mark(std::string_view cell, const ReadOptions& options) {
  return NumberFormat::describe_ambiguity(cell) + "; name the decimal mark with " + options.key("decimal") +
         "=point or comma";
}

}  // namespace

bool is_blank_distance(std::string_view cell) { return cell.empty() || cell == "-"; }
bool is_label(std::string_view cell) { return !is_number(cell) && !distance_in_words(cell); }

double TableNumbers::parse(const Row& row, std::size_t column, char decimal_mark) const {
  const std::string_view cell = row[column];
  if (const std::optional<double> value = parse_number(cell, decimal_mark)) return *value;
  table_.fail(row, fmt::format("column {} {}; give a finite number", column + 1,
                               cell.empty() ? "is empty" : "holds " + quote(cell)));
}

double TableNumbers::degrees(const Row& row, std::size_t column) const {
  const char decimal_mark = format_.decide(row[column]).decimal_mark;
  if (const std::optional<double> value = parse_number(row[column], decimal_mark)) return *value;
  if (!row[column].empty() && !is_number(row[column])) {
    table_.fail(row,
                fmt::format("column {} holds {}; give decimal degrees, negative to the south and west, as "
                            "in -3.7 for 3°42'W",
                            column + 1, quote(row[column])));
  }
  return parse(row, column, decimal_mark);
}

double TableNumbers::number(const Row& row, std::size_t column) const {
  const auto [decimal_mark, certainty] = format_.decide(row[column]);
  if (certainty == NumberFormat::Certainty::kAmbiguous) table_.fail(row, ask_for_mark(row[column], options_));
  // Semicolons between the cells are a spreadsheet's sign of decimal commas.
  const bool suits_separator = (decimal_mark == ',') == (table_.separator() == ';');
  if (certainty == NumberFormat::Certainty::kLikely && !suits_separator &&
      options_.checks.applies("decimals"))
    options_.checks.refuse("decimals", table_.origin_of(row),
                           "decimals would be assumed, but " + ask_for_mark(row[column], options_));
  return parse(row, column, decimal_mark);
}

double TableNumbers::distance(const Row& row, std::size_t column) const {
  const std::string_view cell = row[column];
  const bool ends_in_digit = !cell.empty() && cell.back() >= '0' && cell.back() <= '9';
  if (const std::optional<double> special = ends_in_digit ? std::nullopt : distance_in_words(cell))
    return *special;
  const double value = number(row, column);
  if (value < 0) table_.fail(row, negative_distance(value));
  return value;
}

void TableNumbers::for_each_row(std::size_t rows, std::size_t numbers_per_row,
                                const std::function<void(TableNumbers&, std::size_t)>& body) {
  const int blocks = useful_threads(options_.threads, static_cast<std::int64_t>(rows * numbers_per_row));
  std::vector<NumberFormat> formats(blocks);

  in_parallel(blocks, [&](int block) {
    TableNumbers numbers = *this;
    const Range range = block_range(static_cast<std::int64_t>(rows), blocks, block);
    for (int row = range.begin; row < range.end; ++row) body(numbers, row);
    formats[block] = numbers.format_;
  });
  for (const NumberFormat& format : formats) format_.merge(format);
}

}  // namespace Atoll::geo
