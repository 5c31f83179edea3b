#include "rank/io/trec_rows.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_map>

#include "io/headings.hpp"
#include "io/json.hpp"
#include "io/numbers.hpp"
#include "io/table.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kRunColumns = 6;
constexpr std::size_t kBareColumns = 3;
constexpr std::size_t kOpeningBytes = 1 << 16;

using Take = std::function<void(const TrecRow&)>;

struct TrecLayout {
  std::size_t query = 0;
  std::size_t document = 0;
  std::optional<std::size_t> value = {};
  std::optional<std::size_t> rank = {};
  std::size_t width = 0;
};

std::optional<std::size_t> column_headed(const Row& row, Keywords keys) {
  for (const std::string_view key : keys) {
    const auto found = std::ranges::find(row.cells, key, heading_key);
    if (found != row.cells.end()) return found - row.cells.begin();
  }
  return std::nullopt;
}

std::optional<std::size_t> value_column(const Row& row) {
  return column_headed(
      row, {"SCORE", "SIM", "REL", "RELEVANCE", "LABEL", "GRADE", "JUDGMENT", "JUDGEMENT", "RATING"});
}

std::optional<TrecLayout> layout_by_headings(const Row& row, TrecKind kind) {
  const auto query = column_headed(row, {"QID", "QUERYID", "TOPIC", "QUERY", "QUERYTEXT"});
  const auto document =
      column_headed(row, {"DOCID", "DOCNO", "DOCUMENTID", "CORPUSID", "PID", "DOCUMENT", "DOC"});
  const auto rank = kind == TrecKind::kRun ? column_headed(row, {"RANK"}) : std::nullopt;
  if (!query || !document || (!value_column(row) && !rank)) return std::nullopt;
  return TrecLayout{*query, *document, value_column(row), rank};
}

// trec_eval ignores any words after a run's tag. BEIR's qrels lack the second column.
std::optional<TrecLayout> layout_by_width(std::size_t width, TrecKind kind) {
  if (width == kBareColumns) return TrecLayout{0, 1, 2, {}, width};
  if (kind == TrecKind::kQrels)
    return width == 4 ? std::optional(TrecLayout{0, 2, 3, {}, width}) : std::nullopt;
  return width >= kRunColumns ? std::optional(TrecLayout{0, 2, 4, 3, kRunColumns}) : std::nullopt;
}

// The words before any comment. A query may be called "#shoes", but then its line has numbers.
void split_words(std::string_view line, Row& row) {
  row.cells.clear();
  for (std::string_view word; !(word = take_word(line)).empty() && word != "#";) {
    if (word.starts_with('#') && row.cells.size() >= kBareColumns && is_number(row.cells.back())) break;
    row.cells.push_back(word);
  }
  if (!row[0].starts_with('#')) return;
  const std::size_t value = row.cells.size() >= kRunColumns ? 4 : row.cells.size() - 1;
  if (row.cells.size() < kBareColumns || !parse_real(row[value])) row.cells.clear();
}

bool next_words(Lines& lines, Row& row) {
  while (const std::optional<std::string_view> line = lines.next()) {
    split_words(*line, row);
    row.line = lines.number();
    if (!row.cells.empty()) return true;
  }
  return false;
}

// Blanks, unless the first line is no row of words, or is a header with another separator.
char separator_of(std::string_view text, TrecKind kind) {
  Lines lines(text);
  Row row;
  if (!next_words(lines, row)) return ' ';
  const char separator = detect_separator(text.substr(0, kOpeningBytes));
  RowReader reader(text, separator);
  Row first;
  while (reader.next(first) && first.is_comment) continue;
  return layout_by_headings(first, kind) || (row.cells.size() == 1 && first.width() > 1) ? separator : ' ';
}

class TextRows {
 public:
  TextRows(std::string_view text, const std::filesystem::path& path, TrecKind kind)
      : path_(path),
        kind_(kind),
        separator_(separator_of(text, kind)),
        lines_(text),
        reader_(text, separator_) {}

  void read(const Take& take) {
    Row row;
    if (!next(row)) return;
    if (const std::optional<TrecLayout> named = layout_by_headings(row, kind_)) {
      while (next(row)) take_row(row, *named, take);
      return;
    }
    const TrecLayout layout = layout_of(row);
    const bool is_header = value_column(row) == layout.value;
    for (bool more = !is_header || next(row); more; more = next(row)) {
      if (layout_of(row).width != layout.width) refuse_width(row);
      take_row(row, layout, take);
    }
  }

 private:
  bool next(Row& row) {
    if (separator_ == ' ') return next_words(lines_, row);
    while (reader_.next(row)) {
      if (!row.is_comment) return true;
    }
    if (reader_.unclosed_quote() != 0)
      throw InputError(path_, reader_.unclosed_quote(), RowReader::kUnclosedQuote);
    return false;
  }

  [[noreturn]] void refuse_width(const Row& row) const {
    throw InputError(
        path_, row.line,
        fmt::format("this line has {} column{}; {}, separated by blanks", row.width(),
                    row.width() == 1 ? "" : "s",
                    kind_ == TrecKind::kRun ? "a run has the six of `qid Q0 docno rank score tag`"
                                            : "qrels have the four of `qid 0 docno label`"));
  }

  TrecLayout layout_of(const Row& row) const {
    const std::optional<TrecLayout> layout = layout_by_width(row.width(), kind_);
    if (!layout) refuse_width(row);
    return *layout;
  }

  // A table of judgments may list documents that nobody has rated yet.
  void take_row(const Row& row, const TrecLayout& layout, const Take& take) const {
    const std::string_view cell = row[layout.value.value_or(layout.rank.value_or(0))];
    if (kind_ == TrecKind::kQrels && cell.empty() && separator_ != ' ') return;
    const std::optional<double> number = parse_real(cell);
    if (!number) {
      throw InputError(path_, row.line,
                       fmt::format("{} is not a {}; write a finite number, with a decimal point if any",
                                   quote(cell), kind_ == TrecKind::kRun ? "score" : "label"));
    }
    if (row[layout.query].empty() || row[layout.document].empty())
      throw InputError(path_, row.line, "this row lacks its query or its document; fill it in");
    take({row[layout.query], row[layout.document], layout.value ? number : std::nullopt,
          layout.rank ? parse_real(row[*layout.rank]) : std::nullopt, row.line});
  }

  const std::filesystem::path& path_;
  TrecKind kind_;
  char separator_;
  Lines lines_;
  RowReader reader_;
};

// {query: {document: value}}. The sorted kind of object is far quicker to fill with many members.
void read_json_rows(std::string_view text, const std::filesystem::path& path, const Take& take) {
  const std::optional<std::string> fault = catch_json_fault([&] {
    const nlohmann::json queries = nlohmann::json::parse(text);
    for (const auto& [query, documents] : queries.get_ref<const nlohmann::json::object_t&>()) {
      for (const auto& [document, value] : documents.get_ref<const nlohmann::json::object_t&>())
        take({query, document, value.get<double>(), {}});
    }
  });
  if (fault) throw InputError(path, fmt::format("{}; write {{\"query\": {{\"document\": number}}}}", *fault));
}

}  // namespace

void for_each_trec_row(std::string_view text, const std::filesystem::path& path, TrecKind kind,
                       const Take& take) {
  if (trim(text).starts_with('{') && looks_like_json(text)) return read_json_rows(text, path, take);
  TextRows(text, path, kind).read(take);
}

// RankLib's second column counts each query's rows from 0, and its third is a score.
bool looks_like_run(std::string_view text) {
  if (trim(text).starts_with('{') || separator_of(text, TrecKind::kRun) != ' ') return true;
  Lines lines(text);
  std::unordered_map<std::string_view, std::int64_t> counts;
  for (Row row; next_words(lines, row);) {
    if (row.cells.size() != kBareColumns) return row.cells.size() >= kRunColumns;
    if (parse_integer(row[1]) != counts[row[0]]++) return true;
  }
  return false;
}

}  // namespace Atoll::rank
