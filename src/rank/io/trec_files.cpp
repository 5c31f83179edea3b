#include "rank/io/trec_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <unordered_map>
#include <vector>

#include "io/input_file.hpp"
#include "rank/documents.hpp"
#include "rank/metrics.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kRunColumns = 6;

// Returns the words of the next line that is neither blank nor a comment; none at the end.
std::vector<std::string_view> next_words(Lines& lines) {
  std::vector<std::string_view> words;
  while (words.empty()) {
    std::optional<std::string_view> line = lines.next();
    if (!line) break;
    for (std::string_view word; !(word = take_word(*line)).empty();) words.push_back(word);
    if (!words.empty() && words.front() == "#") words.clear();
  }
  return words;
}

bool is_value_heading(std::string_view word) {
  constexpr std::array<std::string_view, 7> kHeadings{"SCORE", "SIM",   "REL",     "RELEVANCE",
                                                      "LABEL", "GRADE", "JUDGMENT"};
  return std::ranges::count(kHeadings, to_upper(word)) > 0;
}

// Where a line has the document and its value. The query comes first.
struct TrecColumns {
  std::size_t document;
  std::size_t value;
};

struct TrecFormat {
  const char* value_name;
  const char* layout;
  double max_value;
  bool allows_repeats;  // of a line whose value is the same
  std::optional<TrecColumns> (*columns_for)(std::size_t words);
};

constexpr TrecFormat kRunFormat{
    "score", "a run has the six of `qid Q0 docno rank score tag`", std::numeric_limits<double>::max(), false,
    [](std::size_t words) {
      return words == kRunColumns ? std::optional(TrecColumns{2, 4}) : std::nullopt;
    }};

// BEIR's qrels lack the second column.
constexpr TrecFormat kQrelsFormat{
    "label", "qrels have the four of `qid 0 docno label`", kHighestLabel, true, [](std::size_t words) {
      return words == 3 || words == 4 ? std::optional(TrecColumns{words - 2, words - 1}) : std::nullopt;
    }};

class TrecParser {
 public:
  TrecParser(std::string_view text, const std::filesystem::path& path, const TrecFormat& format)
      : lines_(text), format_(format), table_{path, {}} {}

  TrecTable parse() {
    std::size_t width = 0;
    for (std::vector<std::string_view> words; !(words = next_words(lines_)).empty();) {
      const std::optional<TrecColumns> columns = format_.columns_for(words.size());
      if (!columns || (width != 0 && words.size() != width)) {
        fail(fmt::format("this line has {} column{}; {}, separated by blanks", words.size(),
                         words.size() == 1 ? "" : "s", format_.layout));
      }
      if (width != 0 || !is_value_heading(words[columns->value]))
        add(words[0], words[columns->document], words[columns->value]);
      width = words.size();
    }
    if (table_.queries.empty())
      throw InputError(table_.path, fmt::format("there are no rows; {}", format_.layout));
    return std::move(table_);
  }

 private:
  struct SeenQuery {
    std::size_t place;
    std::unordered_map<std::string_view, double> values = {};
  };

  void add(std::string_view query, std::string_view document, std::string_view text) {
    const std::optional<double> value = parse_real(text);
    if (!value)
      fail(fmt::format("{} is not a {}; write a finite number, with a decimal point if any", quote(text),
                       format_.value_name));
    if (*value > format_.max_value)
      fail(fmt::format("the {} {} is over the limit of {}", format_.value_name, *value, format_.max_value));
    const auto [seen, is_new_query] = queries_.try_emplace(query, SeenQuery{table_.queries.size()});
    if (is_new_query) table_.queries.push_back({std::string(query), {}});
    const auto [earlier, is_new] = seen->second.values.try_emplace(document, *value);
    if (is_new) {
      table_.queries[seen->second.place].documents.push_back({std::string(document), *value});
    } else if (!format_.allows_repeats || earlier->second != *value) {
      fail(fmt::format("query {} has the document {} twice; keep one line", quote(query), quote(document)));
    }
  }

  [[noreturn]] void fail(const std::string& fault) const {
    throw InputError(table_.path, lines_.number(), fault);
  }

  Lines lines_;
  const TrecFormat& format_;
  TrecTable table_;
  std::unordered_map<std::string_view, SeenQuery> queries_;
};

// A run's fields are separated by blanks.
std::string one_word(std::string text) {
  std::ranges::replace(text, ' ', '_');
  return replace_control_characters(std::move(text), '_');
}

}  // namespace

bool looks_like_run(std::string_view text) {
  Lines lines(text);
  const std::vector<std::string_view> words = next_words(lines);
  // A file of scores may have comments after them.
  return words.size() == kRunColumns && !words[0].starts_with('#') && !words[1].starts_with('#') &&
         !words[3].starts_with('#');
}

TrecTable parse_run(std::string_view text, const std::filesystem::path& path) {
  return TrecParser(text, path, kRunFormat).parse();
}

TrecTable read_run(const std::filesystem::path& path, const std::string& encoding) {
  return parse_run(read_text(path, encoding), path);
}

TrecTable read_qrels(const std::filesystem::path& path, const std::string& encoding) {
  const std::string text = read_text(path, encoding);
  return TrecParser(text, path, kQrelsFormat).parse();
}

TrecTable to_run(const Dataset& data, std::span<const double> scores) {
  TrecTable run;
  for (const Query& query : data.queries) {
    TrecQuery& list = run.queries.emplace_back(TrecQuery{query.name, {}});
    for (const Document& document : ranked(documents_of(data, query), scores, Ties::kFileOrder)) {
      if (!std::isfinite(scores[document.row])) break;
      const bool named = !data.document_names.empty() && !data.document_names[document.row].empty();
      list.documents.push_back({named ? data.document_names[document.row] : std::to_string(document.row + 1),
                                scores[document.row]});
    }
  }
  return run;
}

std::string format_run(const TrecTable& run, const std::string& tag) {
  std::string text;
  for (const TrecQuery& query : run.queries) {
    int rank = 0;
    for (const auto& [name, score] : query.documents) {
      fmt::format_to(std::back_inserter(text), "{} Q0 {} {} {} {}\n", one_word(query.name), one_word(name),
                     ++rank, score, one_word(tag));
    }
  }
  return text;
}

}  // namespace Atoll::rank
