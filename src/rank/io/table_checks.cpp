#include "rank/io/table_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kMinRowsForEvidence = 8;
constexpr std::size_t kMaxGrades = 11;  // 0 to 10

// How a column's cells vary down the first rows.
struct ColumnProfile {
  std::size_t runs = 0;  // of equal cells
  std::size_t distinct = 0;
  bool has_fractions = false;
  bool has_numbers_only = true;

  // Whether equal cells come together, as the rows of a query usually do.
  bool is_grouped() const { return runs == distinct; }
};

ColumnProfile profile_of(std::span<const Row> rows, std::size_t column) {
  ColumnProfile profile;
  std::set<std::string_view> cells;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::string_view cell = rows[at][column];
    const double value = parse_number(cell).value_or(0);
    cells.insert(cell);
    profile.has_fractions |= value != std::trunc(value);
    if (at == 0 || cell != rows[at - 1][column]) ++profile.runs;
    profile.has_numbers_only &= is_number(cell);
  }
  profile.distinct = cells.size();
  return profile;
}

// TREC's judgments are `query 0 document grade`, and its runs `query Q0 document rank score tag`.
void refuse_trec_file(const Table& table) {
  const std::span<const Row> rows = table.body();
  const std::string_view second = rows.front()[1];
  if ((second != "0" && second != "Q0") || profile_of(rows, 1).distinct > 1) return;
  const bool is_run = second == "Q0" && rows.front().width() == 6;
  const ColumnProfile first = profile_of(rows, 0);
  const bool first_is_query =
      first.is_grouped() ? first.runs < rows.size() : first.distinct > kMaxGrades && !first.has_fractions;
  const bool is_qrels = rows.front().width() == 4 && first_is_query && !profile_of(rows, 2).has_fractions &&
                        !profile_of(rows, 3).has_fractions;
  if (!is_run && !is_qrels) return;
  table.fail(rows.front(),
             fmt::format("this is a TREC {}; join it with each document's features and label, as "
                         "`label qid:Q index:value ...`",
                         is_run ? "run, which has no judgments" : "qrels file: judgments without features"));
}

// For a table without a header whose second column is taken for the query.
void check_query_column(const Table& table, const std::filesystem::path& file, const ReadOptions& options) {
  const std::span<const Row> rows = table.body();
  const ColumnProfile first = profile_of(rows, 0);
  const ColumnProfile second = profile_of(rows, 1);
  const bool changes_often = rows.size() >= kMinRowsForEvidence && 2 * second.runs > rows.size();
  const std::string remedy = fmt::format(
      "add a query column, give its number in rank.query_column, or list the queries' sizes in {}.query",
      file.filename().string());
  if (changes_often && second.has_fractions)
    table.fail(rows.front(),
               "column 2 would be the query, but holds fractions that vary as a feature does; " + remedy);
  const bool is_scattered = second.has_numbers_only && (changes_often || second.runs > 2 * second.distinct);
  if (!is_scattered) return;
  const DataChecks& checks = options.checks;
  if (first.is_grouped() && first.distinct > 1 && second.distinct <= kMaxGrades) {
    checks.refuse(
        "query-column", file,
        fmt::format("column 1 would be the label and column 2 the query, but they look the other way round; "
                    "set {} {}",
                    checks.setting("rank.query_column", "1"), checks.setting("rank.label_column", "2")));
  } else if (options.is_training()) {
    checks.refuse("query-column", file,
                  "column 2 would be the query, but varies from row to row as a feature does; " + remedy);
  }
}

}  // namespace

void check_first_rows(const Table& table, const TableLayout& layout, const std::filesystem::path& file,
                      const ReadOptions& options) {
  if (layout.header.empty()) {
    const Row& first = table.body().front();
    if (first.width() > 3 && counts_up(first, 0, 0)) {
      options.checks.refuse("first-row", table.origin_of(first),
                            "this would be read as a document, but seems to number the columns; remove it");
    }
    if (options.columns.empty() && layout.roles.size() > 1 && layout.roles[1] == TableLayout::kQuery) {
      refuse_trec_file(table);
      check_query_column(table, file, options);
    }
  }
}

void refuse_totals(const Dataset& data, std::int64_t last_line) {
  const Query& query = data.queries.back();
  const Document& last = data.documents.back();
  if (data.size() < 3 || query.size() > 1 || last.row != data.rows - 1 || last.features == nullptr) return;
  // Column 0 is the label here, since a table has no feature 0.
  const auto value = [](const Document& document, int id) {
    return id == 0 ? document.label : document.features[id];
  };
  int sums = 0;
  for (int id = 0; id < data.width; ++id) {
    if (value(last, id) == 0) continue;  // a column that was not summed
    double sum = 0;
    for (const Document& document : std::span(data.documents).first(data.size() - 1))
      sum += value(document, id);
    if (adds_up_to(sum, value(last, id))) {
      ++sums;
    } else if (!is_total_label(query.name)) {
      return;
    }
  }
  const bool beyond_chance = sums > 1 && data.documents.size() >= kMinRowsForEvidence;
  if (beyond_chance || (sums > 0 && is_total_label(query.name)))
    throw InputError(data.path, last_line, kRowOfTotals);
}

void check_blanks(const Dataset& data, const TableLayout& layout, const std::vector<bool>& has_blanks,
                  const ReadOptions& options) {
  if (data.documents.front().features == nullptr) return;
  for (std::size_t column = 0; column < has_blanks.size(); ++column) {
    const int id = layout.roles[column];
    if (!has_blanks[column] || id >= data.width) continue;
    if (!options.is_training() && std::ranges::count(options.needed_features, id) == 0) continue;
    const auto is_positive = [&](const Document& document) { return document.features[id] > 0; };
    const auto is_negative = [&](const Document& document) { return document.features[id] < 0; };
    if (std::ranges::any_of(data.documents, is_positive) || std::ranges::none_of(data.documents, is_negative))
      continue;
    options.checks.refuse(
        "blanks", data.path,
        fmt::format("the blanks in column {} would count as 0, which is above its real values; fill them "
                    "with a value below the lowest if they mean the worst",
                    layout.header.empty() ? std::to_string(column + 1) : quote(layout.feature_names[id])));
  }
}

}  // namespace Atoll::rank
