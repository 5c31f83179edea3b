// A table as an origin-destination list: a row for each pair of places, with the cost of that leg.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "geo/io/coordinate_columns.hpp"
#include "geo/io/distances.hpp"
#include "geo/io/formats.hpp"
#include "geo/io/table_numbers.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

constexpr std::size_t kMinPairCities = 3;

using Leg = std::pair<int, int>;  // from and to

struct Ends {
  std::size_t from;
  std::size_t to;
  bool named = false;  // by their headings
};

Ends find_ends(const Row& header) {
  const Columns from = columns_named(header, {"FROM", "ORIGIN", "ORIG", "SOURCE", "SRC", "INPUT"});
  const Columns to = columns_named(header, {"TO", "DESTINATION", "DEST", "DST", "TARGET"});
  if (!from.empty() && !to.empty() && from[0] != to[0]) return {from[0], to[0], true};
  const std::size_t first = !header.cells.empty() && header[0].empty() ? 1 : 0;  // after a data frame's index
  return {first, first + 1};
}

// The places in the order of their first mention, and each row's two.
struct Pairs {
  std::vector<std::string_view> names;
  std::vector<Leg> legs;
};

// Stops one past the most places that a matrix may have.
Pairs list_pairs(std::span<const Row> rows, const Ends& ends) {
  Pairs pairs;
  std::unordered_map<std::string_view, int> size;
  const auto place_of = [&](std::string_view name) {
    const auto [entry, is_new] = size.try_emplace(name, static_cast<int>(size.size()));
    if (is_new) pairs.names.push_back(name);
    return entry->second;
  };
  for (const Row& row : rows) {
    if (size.size() > kMaxMatrixPlaces) break;
    const int from = place_of(row[ends.from]);
    pairs.legs.emplace_back(from, place_of(row[ends.to]));
  }
  return pairs;
}

// Headings are believed if a third of the places appear at both ends. Without them, the list must have every
// pair and no cost from a place to itself, which sets it apart from points on a grid.
bool looks_like_pairs(std::span<const Row> rows, const Ends& ends, const Pairs& pairs) {
  const std::size_t size = pairs.names.size();
  if (ends.named) {
    std::vector<bool> is_origin(size);
    std::vector<bool> is_both(size);
    for (const auto& [from, to] : pairs.legs) is_origin[from] = true;
    for (const auto& [from, to] : pairs.legs) is_both[to] = is_origin[to];
    return 3 * static_cast<std::size_t>(std::count(is_both.begin(), is_both.end(), true)) >= size;
  }
  std::vector<Leg> distinct;
  for (std::size_t at = 0; at < pairs.legs.size(); ++at) {
    const auto [from, to] = pairs.legs[at];
    if (from != to) distinct.emplace_back(std::minmax(from, to));
    if (from == to && parse_number(rows[at][ends.to + 1]) != 0) return false;
  }
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return size >= kMinPairCities && distinct.size() == size * (size - 1) / 2;
}

std::size_t find_cost(const Table& table, const Ends& ends, const ReadOptions& options) {
  Columns costs = numeric_columns(table.body());
  std::erase_if(costs, [&](std::size_t column) {
    const bool is_index = costs.size() > 1 && column < ends.from && numbers_rows(table.body(), column);
    return column == ends.from || column == ends.to || is_index;
  });
  if (costs.size() == 1) return costs.front();
  if (costs.empty())
    table.fail(table.body().front(), "these pairs of places have no cost; add a column of them");
  std::vector<std::string> choices;
  for (const std::size_t column : costs) {
    const std::string_view heading = table.header()[column];
    choices.push_back(options.key("columns") + "=" +
                      (heading.empty() ? std::to_string(column + 1)
                                       : replace_control_characters(std::string(heading), ' ')));
  }
  table.fail(table.header(),
             fmt::format("these pairs of places have {} columns that could be the cost; choose with {}",
                         costs.size(), fmt::join(choices, " or ")));
}

ParseResult read_costs(const Table& table, const Pairs& pairs, std::size_t cost, const ReadOptions& options) {
  constexpr double kUnlisted = kNotGiven - 1;
  const std::span<const Row> rows = table.body();
  const std::size_t size = pairs.names.size();
  TableNumbers numbers(table, options);
  for (const Row& row : rows) numbers.observe(row[cost]);
  std::vector<double> distances(size * size, kUnlisted);
  bool is_directed = false;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const auto [from, to] = pairs.legs[at];
    if (from == to) continue;
    const double distance = numbers.distance(rows[at], cost);
    double& entry = distances[from * size + to];
    if (entry != kUnlisted && entry != distance)
      table.fail(rows[at], "this pair is listed already, with another cost; keep one of the two");
    entry = distance;
    is_directed |= distances[to * size + from] != kUnlisted;
  }
  if (!is_directed) {
    for (const auto& [from, to] : pairs.legs) distances[to * size + from] = distances[from * size + to];
  }
  const std::size_t unlisted = std::ranges::count(distances, kUnlisted) - size;
  std::ranges::replace_if(
      distances, [](double entry) { return entry < 0; }, kNoRoad);

  ParseResult result = result_from(std::move(distances), size,
                                   fmt::format("pairs with their cost in column {}{}", cost + 1,
                                               is_directed ? "" : ", the same both ways"));
  result.places.names.assign(pairs.names.begin(), pairs.names.end());
  numbers.warn(result.warnings);
  if (unlisted > 0) {
    result.warnings.push_back(fmt::format(
        "{} of the {} legs are not listed, and count as having no road{}; list them, or check the places' "
        "spelling",
        unlisted, size * (size - 1), is_directed ? "" : ", while the listed ones are read both ways"));
  }
  return result;
}

}  // namespace

bool names_ends(const Row& row) {
  const Ends ends = find_ends(row);
  return ends.named && ends.to == ends.from + 1 && row.width() > 2;
}

bool may_list_pairs(const Table& table, const ReadOptions& options) {
  if (options.format != TableFormat::kAuto) return options.format == TableFormat::kPairs;
  if (table.body().front().width() < 3) return false;
  const auto commas = std::ranges::count(options.columns, ',');
  return options.columns.empty() ? !names_coordinates(table.header()) : commas == 0 || commas == 2;
}

std::optional<ParseResult> read_pair_table(const Table& table, const ReadOptions& options) {
  if (!may_list_pairs(table, options)) return std::nullopt;
  const bool declared = options.format == TableFormat::kPairs;
  const Columns requested = options.columns.empty() ? Columns() : requested_columns(table, options);
  if (requested.size() == 2 || requested.size() > 3)
    table.fail(table.header(), "for pairs, " + options.key("columns") +
                                   " names the cost, or the origin, destination and cost");
  Ends ends = find_ends(table.header());
  if (requested.size() == 3) ends = {requested[0], requested[1], ends.named};

  const std::span<const Row> rows = table.body();
  const Pairs pairs = list_pairs(rows, ends);
  if (!declared && !looks_like_pairs(rows, ends, pairs)) return std::nullopt;
  if (pairs.names.size() > kMaxMatrixPlaces) table.fail(rows[pairs.legs.size() - 1], matrix_limit());
  for (const Row& row : rows) {
    if (!row[ends.from].empty() && !row[ends.to].empty()) continue;
    table.fail(row,
               "this row lacks an origin or a destination; fill it in, or remove the row if it holds totals");
  }
  return read_costs(table, pairs, requested.empty() ? find_cost(table, ends, options) : requested.back(),
                    options);
}

}  // namespace Atoll::geo
