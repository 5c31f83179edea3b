// A table as an origin-destination list: a row for each pair of places, with the cost of that leg.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "geo/io/coordinate_columns.hpp"
#include "geo/io/distances.hpp"
#include "geo/io/formats.hpp"
#include "geo/io/table_numbers.hpp"
#include "io/spelling.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

constexpr std::size_t kMinPairCities = 3;
// In a list of most pairs, a place that has this many times fewer rows than usual is likely misspelt.
constexpr std::size_t kRareMentions = 4;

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
Pairs list_pairs(std::span<const Row> rows, const Ends& ends, const DataChecks& checks) {
  Pairs pairs;
  std::unordered_map<std::string_view, int> by_spelling;
  std::unordered_map<std::string, int> by_name;
  const auto place_of = [&](std::string_view name) {
    const auto [spelling, is_new] = by_spelling.try_emplace(name);
    if (!is_new) return spelling->second;
    const auto [place, is_new_place] = by_name.try_emplace(
        checks.enabled ? normalised(name) : std::string(name), static_cast<int>(by_name.size()));
    if (is_new_place) pairs.names.push_back(name);
    return spelling->second = place->second;
  };
  for (const Row& row : rows) {
    if (pairs.names.size() > kMaxMatrixPlaces) break;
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

void check_names(const Table& table, const Pairs& pairs, const DataChecks& checks) {
  const std::span<const Row> rows = table.body();
  const auto first_row_of = [&](std::ptrdiff_t place) {
    const auto mentions = [&](const Leg& leg) { return leg.first == place || leg.second == place; };
    return table.origin_of(rows[std::ranges::find_if(pairs.legs, mentions) - pairs.legs.begin()]);
  };
  if (const auto variants = find_case_variants(pairs.names)) {
    checks.refuse("spelling",
                  first_row_of(std::ranges::find(pairs.names, variants->second) - pairs.names.begin()),
                  fmt::format("{} and {} would be two places; spell them alike", quote(variants->first),
                              quote(variants->second)));
  }

  std::vector<std::size_t> counts(pairs.names.size());
  for (const auto& [from, to] : pairs.legs) {
    ++counts[from];
    ++counts[to];
  }
  const std::ptrdiff_t rarest = std::ranges::min_element(counts) - counts.begin();
  const std::size_t fewest = counts[rarest];
  std::ranges::sort(counts);
  const std::size_t usual = counts[counts.size() / 2];
  const bool lists_most_pairs = usual + kRareMentions >= counts.size();
  if (!lists_most_pairs || fewest > 2 || usual < kRareMentions * fewest) return;
  checks.refuse("spelling", first_row_of(rarest),
                fmt::format("{} is in {} row(s) and most places in {}, so it seems misspelt; correct it",
                            quote(pairs.names[rarest]), fewest, usual));
}

// A short list may name many places, and each pair of them takes memory.
void check_memory(const Table& table, std::size_t size, const ReadOptions& options) {
  const std::size_t bytes = size * size * sizeof(double);
  if (bytes <= options.memory) return;
  table.fail(table.body().front(), fmt::format("these pairs name {} places, whose matrix needs {} MiB on a "
                                               "rank that has {} MiB; use fewer places, or give coordinates",
                                               size, bytes >> 20, options.memory >> 20));
}

ParseResult read_costs(const Table& table, const Pairs& pairs, std::size_t cost, const ReadOptions& options) {
  constexpr double kUnlisted = -1;
  const std::span<const Row> rows = table.body();
  const std::size_t size = pairs.names.size();
  check_memory(table, size, options);
  TableNumbers numbers(table, options);
  for (const Row& row : rows) numbers.observe(row[cost]);
  std::vector<double> distances(size * size, kUnlisted);
  std::size_t listed = 0;
  std::size_t listed_both_ways = 0;
  bool has_one_way_costs = false;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const auto [from, to] = pairs.legs[at];
    if (from == to) continue;
    const double given = numbers.distance(rows[at], cost);
    const double distance = std::isnan(given) ? kNoRoad : given;
    const double earlier = std::exchange(distances[from * size + to], distance);
    if (earlier == distance) continue;
    if (earlier != kUnlisted)
      table.fail(rows[at], "this pair is listed already, with another cost; keep one of the two");
    const double back = distances[to * size + from];
    ++(back == kUnlisted ? listed : listed_both_ways);
    has_one_way_costs |= back != kUnlisted && back != distance;
  }
  const bool is_directed = listed_both_ways > 0;
  if (is_directed && !has_one_way_costs && 2 * listed_both_ways < listed) {
    options.checks.refuse("one-way", table.origin_of(rows.front()),
                          fmt::format("only {} of the {} pairs are listed both ways, which would make the "
                                      "others one-way roads; list every pair once, or every road both ways",
                                      listed_both_ways, listed));
  }
  if (!is_directed) {
    for (const auto& [from, to] : pairs.legs) distances[to * size + from] = distances[from * size + to];
  }

  const std::size_t unlisted = std::ranges::count(distances, kUnlisted) - size;
  std::ranges::replace(distances, kUnlisted, kNoRoad);
  std::string as = fmt::format("pairs with their cost in column {}{}", cost + 1,
                               is_directed ? "" : ", the same both ways");
  if (unlisted > 0)
    as += fmt::format(", and no road for the {} of {} legs that are not listed", unlisted, size * (size - 1));
  ParseResult result = result_from(std::move(distances), size, as, options);
  result.places.names.assign(pairs.names.begin(), pairs.names.end());
  return result;
}

bool may_list_pairs(const Table& table, const ReadOptions& options) {
  if (options.format != TableFormat::kAuto) return options.format == TableFormat::kPairs;
  if (table.body().front().width() < 3) return false;
  const auto commas = std::ranges::count(options.columns, ',');
  return options.columns.empty() ? !names_coordinates(table.header()) : commas == 0 || commas == 2;
}

}  // namespace

bool names_ends(const Row& row) {
  const Ends ends = find_ends(row);
  return ends.named && ends.to == ends.from + 1 && row.width() > 2;
}

bool may_be_long_list(const Table& table, const ReadOptions& options) {
  if (!may_list_pairs(table, options)) return false;
  const Ends ends = find_ends(table.header());
  if (ends.named || options.format == TableFormat::kPairs) return true;
  // Points begin with a number or a name of their own.
  std::set<std::string_view> origins;
  for (const Row& row : table.body()) origins.insert(row[ends.from]);
  return origins.size() < table.body().size();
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
  const Pairs pairs = list_pairs(rows, ends, options.checks);
  if (!declared && !looks_like_pairs(rows, ends, pairs)) return std::nullopt;
  if (pairs.names.size() > kMaxMatrixPlaces) table.fail(rows[pairs.legs.size() - 1], matrix_limit());
  for (const Row& row : rows) {
    if (!row[ends.from].empty() && !row[ends.to].empty()) continue;
    table.fail(row,
               "this row lacks an origin or a destination; fill it in, or remove the row if it holds totals");
  }
  check_names(table, pairs, options.checks);
  return read_costs(table, pairs, requested.empty() ? find_cost(table, ends, options) : requested.back(),
                    options);
}

}  // namespace Atoll::geo
