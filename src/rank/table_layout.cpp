#include "rank/table_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "rank/rows.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr int kMostTitleLines = 32;
constexpr int kRowsToLookAt = 32;

// As keys, the likeliest first.
constexpr std::string_view kLabelNames =
    "LABEL RELEVANCE RELEVANCELABEL GRADE REL JUDGMENT JUDGEMENT TARGET RATING Y";
constexpr std::string_view kQueryNames = "QID QUERYID QUERY GROUPID GROUP SEARCHID TOPIC";
constexpr std::string_view kDocumentNames = "DOCID DOCUMENTID DOCNO DOC DOCUMENT ID";

// Names match whatever their case, blanks, hyphens and underscores.
std::string key_of(std::string_view name) {
  std::string key = to_upper(name);
  std::erase_if(key, [](char letter) { return is_blank(letter) || letter == '_' || letter == '-'; });
  return key;
}

char separator_of(std::string_view line) {
  bool quoted = false;
  std::string bare;
  for (const char letter : line) {
    quoted ^= letter == '"';
    if (!quoted) bare += letter;
  }
  for (const char separator : {';', '\t', '|'}) {
    if (trim(bare).find(separator) != std::string_view::npos) return separator;
  }
  // Numbers between blanks may have decimal commas; a comma that separates is never that lonely.
  const bool spaced = std::ranges::count(trim(bare), ' ') > std::ranges::count(bare, ',') &&
                      bare.find(", ") == std::string::npos && parse_real(bare.substr(0, bare.find(' ')));
  return bare.find(',') != std::string::npos && !spaced ? ',' : ' ';
}

bool is_numeric(std::string_view cell) {
  std::string number(cell);
  std::ranges::replace(number, ',', '.');
  return parse_real(number).has_value();
}

class Header {
 public:
  Header(const std::vector<std::string_view>& cells, const ReadOptions& options) : options_(options) {
    for (const std::string_view cell : cells) {
      names_.emplace_back(cell);
      for (std::size_t at = 0; (at = names_.back().find("\"\"", at)) != std::string::npos;)
        names_.back().erase(at++, 1);
      keys_.push_back(key_of(cell));
    }
    label_ = find(options.columns.label, kLabelNames);
    query_ = find(options.columns.query, kQueryNames);
  }

  // A title or a remark has neither a label nor a query nor the features that are looked for.
  int evidence() const {
    const auto known = [&](const std::string& name) {
      return !name.empty() && std::ranges::count(keys_, key_of(name)) > 0;
    };
    return label_.has_value() + query_.has_value() + std::ranges::any_of(options_.feature_names, known);
  }

  void describe(TableLayout& layout, bool grouped) const {
    if (!label_ && options_.need_labels) missing("label", options_.columns.label, "rank.label_column");
    if (!query_ && options_.need_queries && !grouped)
      missing("qid", options_.columns.query, "rank.query_column");
    constexpr int kFeature = 0;
    layout.roles.assign(names_.size(), kFeature);
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (is_ignored(column)) layout.roles[column] = TableLayout::kIgnored;
    }
    if (const auto name = find("", kDocumentNames)) layout.roles[*name] = TableLayout::kName;
    if (label_) layout.roles[*label_] = TableLayout::kLabel;
    if (query_) layout.roles[*query_] = TableLayout::kQuery;

    layout.feature_names = {""};
    std::unordered_map<std::string, int> columns;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (layout.roles[column] != kFeature) continue;
      if (!columns.emplace(names_[column], column).second) {
        throw BadLine(fmt::format("two columns are named {}; rename or remove one", quote(names_[column])));
      }
      layout.roles[column] = static_cast<int>(layout.feature_names.size());
      layout.feature_names.push_back(names_[column]);
    }
    if (std::ssize(layout.feature_names) > kHighestFeatureId + 1) {
      throw BadLine(
          fmt::format("there are more than the limit of {} features; remove some", kHighestFeatureId));
    }
    if (!options_.feature_names.empty()) match_features(layout, columns);
  }

 private:
  std::optional<std::size_t> find(const std::string& chosen, std::string_view usual) const {
    const std::string key = key_of(chosen);
    for (const std::string_view candidate :
         chosen.empty() ? split(usual, ' ') : std::vector<std::string_view>{key}) {
      const auto found = std::ranges::find(keys_, candidate);
      if (found != keys_.end()) return found - keys_.begin();
    }
    return std::nullopt;
  }

  // Data frames save their row numbers under no name, and a query's text often stands beside its id.
  bool is_ignored(std::size_t column) const {
    const std::string& key = keys_[column];
    return key.empty() || key.starts_with("UNNAMED:") || key == "QUERY" ||
           std::ranges::count(options_.columns.ignored, key, key_of) > 0;
  }

  [[noreturn]] static void missing(const std::string& usual, const std::string& chosen, const char* key) {
    throw BadLine(fmt::format("the header has no column {}; rename the column, or give its name in {}",
                              quote(chosen.empty() ? usual : chosen), key));
  }

  // Gives the columns the ids that their names had in training.
  void match_features(TableLayout& layout, const std::unordered_map<std::string, int>& columns) const {
    std::unordered_map<std::string, int> by_key;
    for (std::size_t column = 0; column < keys_.size(); ++column) {
      if (layout.roles[column] <= 0) continue;
      by_key.emplace(keys_[column], column);
      layout.roles[column] = TableLayout::kIgnored;
    }
    layout.feature_names = options_.feature_names;
    for (int id = 1; id < std::ssize(layout.feature_names); ++id) {
      std::string& name = layout.feature_names[id];
      const auto exact = columns.find(name);
      const auto loose = by_key.find(key_of(name));
      if (exact == columns.end() && loose == by_key.end()) {
        name.clear();
      } else {
        layout.roles[exact != columns.end() ? exact->second : loose->second] = id;
      }
    }
  }

  const ReadOptions& options_;
  std::vector<std::string> names_;
  std::vector<std::string> keys_;
  std::optional<std::size_t> label_;
  std::optional<std::size_t> query_;
};

struct Line {
  std::string_view text;
  std::int64_t number = 0;
  bool remark = false;  // opens with #, as the headers that NumPy writes do
  char separator = ' ';
  std::vector<std::string_view> cells;

  bool is_row() const {
    return !remark && cells.size() > 1 &&
           (is_numeric(cells[0]) || 2 * std::ranges::count_if(cells, is_numeric) > std::ssize(cells));
  }
};

Line cut_up(std::string_view text, std::int64_t number) {
  Line line{text, number, trim(text).starts_with('#'), ' ', {}};
  if (line.remark) text = trim(text).substr(1);
  line.separator = separator_of(text);
  try {
    split_cells(text, line.separator, line.cells);
  } catch (const BadLine&) {
    line.cells.clear();  // a title may hold anything
  }
  return line;
}

struct Survey {
  std::optional<Line> header;
  std::optional<Line> first_row;
};

// The header is the line above the first row that names the most of what is looked for. Failing that, it is
// text that has as many cells as that row, or the first line when all rows are mostly text.
Survey survey(std::string_view opening, const ReadOptions& options) {
  Survey found;
  std::optional<Line> first_text;
  std::optional<Line> last_text;
  int most = 0;
  Lines lines(opening);
  for (std::optional<std::string_view> text; lines.number() < kMostTitleLines && (text = lines.next());) {
    const Line line = cut_up(*text, lines.number());
    if (line.cells.size() < 2) continue;
    const int evidence = Header(line.cells, options).evidence();
    if (evidence < 2 && line.is_row()) {
      found.first_row = line;
      break;
    }
    if (!line.remark && std::ranges::count(line.cells, "") < 2) last_text = line;
    if (!first_text) first_text = last_text;
    if (evidence > std::max<int>(most, line.remark)) {
      found.header = line;
      most = evidence;
    }
  }
  const auto fits = [&](const std::optional<Line>& line) {
    return line && found.first_row && line->cells.size() == found.first_row->cells.size();
  };
  if (found.header && found.header->remark && !fits(found.header)) found.header.reset();
  if (!found.header && fits(last_text)) found.header = last_text;
  if (!found.header && !found.first_row && first_text && first_text->separator != ' ')
    found.header = first_text;
  return found;
}

bool has_decimal_commas(std::string_view rows, const TableLayout& layout) {
  Lines lines(rows);
  for (std::optional<std::string_view> text; lines.number() < kRowsToLookAt && (text = lines.next());) {
    const std::vector<std::string_view> cells = cut_up(*text, 0).cells;
    for (std::size_t column = 0; column < std::min(cells.size(), layout.roles.size()); ++column) {
      const std::string_view cell = cells[column];
      if (layout.roles[column] > 0 && cell.find(',') != std::string_view::npos && is_numeric(cell))
        return true;
    }
  }
  return false;
}

// The label comes first, then the query unless a group file gives it.
std::vector<int> unnamed_roles(std::size_t columns, bool grouped) {
  std::vector<int> roles{TableLayout::kLabel};
  if (!grouped) roles.push_back(TableLayout::kQuery);
  for (int id = 1; roles.size() < columns; ++id) roles.push_back(id);
  return roles;
}

}  // namespace

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const auto is_padding = [&](char letter) {
    return is_blank(letter) && (letter != separator || letter == ' ');
  };
  const auto ends_cell = [&](char letter) {
    return separator == ' ' ? is_blank(letter) : letter == separator;
  };
  const char* const end = line.data() + line.size();
  for (const char* at = line.data();; ++at) {
    const char* const first = at = std::find_if_not(at, end, is_padding);
    if (separator == ' ' && (at == end || (*at == '#' && !cells.empty()))) return;
    for (; at != end && *at == '"'; ++at) {  // a doubled quote closes and opens again
      at = std::find(at + 1, end, '"');
      if (at == end) throw BadLine("a quote is not closed on its line; close it, or remove the line break");
    }
    const bool quoted = at != first;
    const char* last = at = std::find_if(at, end, ends_cell);
    while (last != first && is_blank(last[-1])) --last;
    cells.push_back(quoted && last[-1] == '"' ? trim({first + 1, last - 1}) : std::string_view(first, last));
    if (at == end) return;
  }
}

TableLayout find_layout(const std::filesystem::path& path, std::string_view opening, bool grouped,
                        const ReadOptions& options) {
  const Survey found = survey(opening, options);
  const std::optional<Line>& line = found.header ? found.header : found.first_row;
  if (!line) {
    throw InputError(
        path, 1,
        "found no document; write rows of `label qid:Q index:value ...` or `label qid f1 f2 ...`, or a "
        "table whose header has label and qid");
  }
  TableLayout layout;
  layout.separator = line->separator;
  layout.title_bytes = line->text.data() - opening.data();
  layout.title_lines = line->number - 1;
  if (found.header) {
    layout.header = trim(line->text);
    try {
      Header(line->cells, options).describe(layout, grouped);
    } catch (const BadLine& error) {
      throw InputError(path, line->number, error.what());
    }
  } else {
    layout.roles = unnamed_roles(line->cells.size(), grouped);
  }
  layout.decimal_commas = has_decimal_commas(opening.substr(layout.title_bytes), layout);
  return layout;
}

}  // namespace Atoll::rank
