#include "rank/io/trec_files.hpp"

#include <fmt/compile.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <unordered_map>
#include <vector>

#include "io/input_file.hpp"
#include "io/spelling.hpp"
#include "rank/documents.hpp"
#include "rank/io/trec_rows.hpp"
#include "rank/metrics.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// Whether the values are 1 to n or 0 to n - 1, in any order.
bool are_ranks(const TrecQuery& query) {
  std::vector<double> values(query.documents.size());
  std::ranges::transform(query.documents, values.begin(), &TrecDocument::value);
  std::ranges::sort(values);
  return (values.front() == 0 || values.front() == 1) &&
         std::ranges::adjacent_find(values, [](double value, double next) { return next != value + 1; }) ==
             values.end();
}

class TrecParser {
 public:
  TrecParser(const std::filesystem::path& path, TrecKind kind, const DataChecks& checks)
      : kind_(kind), checks_(checks), table_{path, {}} {}

  TrecTable parse(std::string_view text) {
    for_each_trec_row(text, table_.path, kind_, [this](const TrecRow& row) { add(row); });
    if (table_.queries.empty())
      throw InputError(table_.path, "there are no rows; give one for each document of each query");
    if (kind_ == TrecKind::kRun) settle_direction();
    return std::move(table_);
  }

 private:
  struct SeenQuery {
    std::size_t place;
    std::unordered_map<std::string, double> values = {};
    std::optional<double> last_rank = {};
  };

  void add(const TrecRow& row) {
    const auto fail = [&](const std::string& fault) {
      throw InputError(row.line > 0 ? line_of(table_.path, row.line) : table_.path.string(), fault);
    };
    const double value = row.value.value_or(-row.rank.value_or(0));
    if (kind_ == TrecKind::kQrels && value > kHighestLabel)
      fail(fmt::format("the label {} is over the limit of {}", value, kHighestLabel));
    const auto [entry, is_new_query] = queries_.try_emplace(
        checks_.enabled ? normalised(row.query) : std::string(row.query), SeenQuery{table_.queries.size()});
    if (is_new_query) table_.queries.push_back({entry->first, {}});
    SeenQuery& seen = entry->second;
    std::vector<TrecDocument>& documents = table_.queries[seen.place].documents;

    const auto [earlier, is_new] = seen.values.try_emplace(std::string(row.document), value);
    if (!is_new && kind_ == TrecKind::kQrels && earlier->second == value) return;
    if (!is_new)
      fail(fmt::format("query {} has the document {} twice; keep one line", quote(row.query),
                       quote(row.document)));
    if (row.rank && seen.last_rank) {
      const double agreement = (*row.rank - *seen.last_rank) * (documents.back().value - value);
      falling_ += agreement > 0 ? 1 : 0;
      rising_ += agreement < 0 ? 1 : 0;
    }
    seen.last_rank = row.rank;
    is_bare_ = is_bare_ && !row.rank && row.line > 0;
    documents.push_back({earlier->first, value});
  }

  // A third and last column holds MS MARCO's ranks, or else scores.
  void settle_direction() {
    if (rising_ >= kMinRisingSteps && falling_ == 0) {
      checks_.refuse("distances", table_.path,
                     "the scores rise with the rank, as distances do, so the worst document would come "
                     "first; negate them");
    }
    if (!is_bare_ || !std::ranges::all_of(table_.queries, are_ranks)) return;
    const auto counts_down = [](const TrecQuery& query) {
      return std::ranges::is_sorted(query.documents, std::greater(), &TrecDocument::value);
    };
    const auto is_list = [](const TrecQuery& query) { return query.documents.size() > 1; };
    if (std::ranges::all_of(table_.queries, counts_down) && std::ranges::any_of(table_.queries, is_list)) {
      return checks_.refuse("ranks", table_.path,
                            "the last column counts down, so it may hold ranks or scores, and would be read "
                            "as scores; head the columns qid docid rank if it holds ranks");
    }
    for (TrecQuery& query : table_.queries) {
      for (TrecDocument& document : query.documents) document.value = -document.value;
    }
  }

  // So many steps, and none the other way, are no chance in a run whose ranks mean nothing.
  static constexpr int kMinRisingSteps = 4;

  TrecKind kind_;
  const DataChecks& checks_;
  TrecTable table_;
  std::unordered_map<std::string, SeenQuery> queries_;
  std::int64_t falling_ = 0;  // steps between rows in which the score falls as the rank rises
  std::int64_t rising_ = 0;
  bool is_bare_ = true;  // whether the rows are text without ranks beside their values
};

// A run's fields are separated by blanks.
std::string one_word(std::string text) {
  std::ranges::replace(text, ' ', '_');
  return replace_control_characters(std::move(text), '_');
}

}  // namespace

TrecTable parse_run(std::string_view text, const std::filesystem::path& path, const DataChecks& checks) {
  return TrecParser(path, TrecKind::kRun, checks).parse(text);
}

TrecTable read_run(const std::filesystem::path& path, const std::string& encoding, const DataChecks& checks) {
  return parse_run(read_text(path, encoding), path, checks);
}

TrecTable read_qrels(const std::filesystem::path& path, const std::string& encoding,
                     const DataChecks& checks) {
  return TrecParser(path, TrecKind::kQrels, checks).parse(read_text(path, encoding));
}

TrecTable to_run(const Dataset& data, std::span<const double> scores) {
  const std::vector<std::string>& names = *data.document_names;
  TrecTable run;
  for (const Query& query : data.queries) {
    TrecQuery& list = run.queries.emplace_back(TrecQuery{query.name, {}});
    for (const Document& document : ranked(documents_of(data, query), scores)) {
      const bool named = !names.empty() && !names[document.row].empty();
      list.documents.push_back(
          {named ? names[document.row] : std::to_string(document.row + 1), scores[document.row]});
    }
  }
  return run;
}

std::string format_run(const TrecTable& run, const std::string& tag) {
  const std::string tag_word = one_word(tag);
  fmt::memory_buffer text;
  for (const TrecQuery& query : run.queries) {
    const std::string query_word = one_word(query.name);
    int rank = 0;
    for (const auto& [name, score] : query.documents) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{} Q0 {} {} {} {}\n"), query_word, one_word(name),
                     ++rank, score, tag_word);
    }
  }
  return fmt::to_string(text);
}

}  // namespace Atoll::rank
