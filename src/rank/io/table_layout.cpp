#include "rank/io/table_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "io/headings.hpp"
#include "rank/io/rows.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// As keys, the likeliest first.
constexpr std::string_view kLabelNames =
    "LABEL RELEVANCE RELEVANCELABEL GRADE REL JUDGMENT JUDGEMENT TARGET RATING Y";
// The others may be features.
constexpr std::string_view kSureLabelNames = "LABEL RELEVANCE RELEVANCELABEL JUDGMENT JUDGEMENT TARGET Y";
constexpr std::string_view kClickNames = "CLICKS CLICK CLICKED";
constexpr std::string_view kQueryNames = "QID QUERYID QUERY GROUPID GROUP SEARCHID TOPIC";
constexpr std::string_view kDocumentNames = "DOCID DOCUMENTID DOCNO DOC DOCUMENT ID";

constexpr std::string_view kQueryTextNames = "QUERYTEXT QUERYSTRING QUERY";
// In a report, an ignored column of these names stands in for the document's id.
constexpr std::string_view kTitleNames = "TITLE NAME PRODUCTNAME PRODUCTTITLE DOCTITLE URL";

struct NamedRole {
  const std::string& name;
  int role;
  const char* key;
};

std::array<NamedRole, 3> further_roles(const ColumnNames& columns) {
  return {{{columns.weight, TableLayout::kWeight, "rank.weight_column"},
           {columns.position, TableLayout::kPosition, "rank.position_column"},
           {columns.impressions, TableLayout::kImpressions, "rank.impressions_column"}}};
}

constexpr int kFeature = 0;  // the role of a feature that has no id yet

std::optional<std::size_t> column_numbered(std::string_view number, std::size_t width) {
  return find_column({}, number, width);
}

class Header {
 public:
  Header(const Row& row, const ReadOptions& options) : options_(options) {
    for (std::string_view cell : row.cells) {
      if (names_.empty() && cell.starts_with('#')) cell = trim(cell.substr(1));
      names_.emplace_back(cell);
      keys_.push_back(heading_key(names_.back()));
    }
    for (const std::string& name : options.feature_names) training_keys_.insert(heading_key(name));
  }

  int count_headings() const {
    const auto is_feature = [&](const std::string& key) {
      return !key.empty() && training_keys_.contains(key);
    };
    return (named(options_.columns.label, kLabelNames) ||
            (!options_.columns.position.empty() && named(options_.columns.position, ""))) +
           named(options_.columns.query, kQueryNames).has_value() + std::ranges::any_of(keys_, is_feature);
  }

  // Throws BadLine.
  void assign_roles(TableLayout& layout, bool grouped) const {
    const ColumnNames& chosen = options_.columns;
    layout.roles.assign(names_.size(), kFeature);
    ignore_columns(layout.roles);
    if (const auto name = named("", kDocumentNames)) {
      layout.roles[*name] = TableLayout::kName;
    } else if (const auto title = named("", kTitleNames);
               title && layout.roles[*title] == TableLayout::kIgnored) {
      layout.roles[*title] = TableLayout::kTitle;
    }
    if (const auto text = named("", kQueryTextNames)) layout.roles[*text] = TableLayout::kQueryText;
    std::unordered_map<std::size_t, const char*> claims;
    const auto claim = [&](std::size_t column, int role, const char* key) {
      if (const auto [earlier, is_new] = claims.emplace(column, key); !is_new)
        throw BadLine(fmt::format("the column {} cannot be both {} and {}; give each its own",
                                  quote(names_[column]), earlier->second, key));
      layout.roles[column] = role;
    };
    // Files that go with the training data may lack these.
    for (const auto& [name, role, key] : further_roles(chosen)) {
      if (name.empty()) continue;
      if (const auto column = find(name, "", options_.is_training(), key)) claim(*column, role, key);
    }
    const bool is_log = layout.has(TableLayout::kPosition);
    if (const auto label = find_label(is_log)) {
      // Beside the clicks, a usual label would give them away.
      if (const auto other = named("", kSureLabelNames); other && is_log && !claims.contains(*other))
        layout.roles[*other] = TableLayout::kIgnored;
      claim(*label, TableLayout::kLabel, "rank.label_column");
      layout.label_name = names_[*label];
    }
    if (const auto query =
            find(chosen.query, kQueryNames, options_.need_queries && !grouped, "rank.query_column"))
      claim(*query, TableLayout::kQuery, "rank.query_column");
    number_features(layout);
  }

 private:
  // A click log may go with judgments, whose labels have a usual name.
  std::optional<std::size_t> find_label(bool is_log) const {
    const std::string& chosen = options_.columns.label;
    if (is_log && chosen.empty()) {
      if (const auto clicks = named("", kClickNames)) return clicks;
    }
    const bool goes_with_log = !is_log && !options_.columns.position.empty() && !named(chosen, kLabelNames);
    return find(goes_with_log ? "" : chosen, kLabelNames, options_.need_labels, "rank.label_column");
  }

  // A training feature called "rating" is not the label just because this file has none.
  bool is_training_feature(std::size_t column) const {
    return static_cast<std::size_t>(std::ranges::count(keys_, keys_[column])) <=
           training_keys_.count(keys_[column]);
  }

  // By the name that the user chose, or else by the first of the usual ones.
  std::optional<std::size_t> named(const std::string& chosen, std::string_view usual) const {
    const std::string key = heading_key(chosen);
    for (const std::string_view candidate :
         chosen.empty() ? split(usual, ' ') : std::vector<std::string_view>{key}) {
      const std::size_t column = std::ranges::find(keys_, candidate) - keys_.begin();
      if (column < keys_.size() && !is_training_feature(column)) return column;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> find(const std::string& chosen, std::string_view usual, bool needed,
                                  const char* key) const {
    if (const auto column = named(chosen, usual)) return column;
    if (const auto column = column_numbered(chosen, keys_.size()); column && !is_training_feature(*column))
      return column;
    if (!needed) return std::nullopt;
    throw BadLine(
        fmt::format("the header has no column {}; rename the column, or give its name or number in {}",
                    quote(!chosen.empty()        ? chosen
                          : usual == kLabelNames ? "label"
                                                 : "qid"),
                    key));
  }

  // Data frames save their row numbers under no name, and a query's text often stands beside its id.
  void ignore_columns(std::vector<int>& roles) const {
    const std::vector<std::string>& ignored = options_.columns.ignored;
    for (std::size_t column = 0; column < keys_.size(); ++column) {
      const std::string& key = keys_[column];
      if (key.empty() || key.starts_with("UNNAMED:") || key == "QUERY" ||
          std::ranges::count(ignored, key, heading_key) > 0)
        roles[column] = TableLayout::kIgnored;
    }
    if (!options_.is_training()) return;
    for (const std::string& name : ignored) {
      if (std::ranges::count(keys_, heading_key(name)) > 0) continue;
      const std::optional<std::size_t> column = column_numbered(name, keys_.size());
      if (!column) {  // a misspelt name would let a column that gives the labels away into the model
        throw BadLine("the header has no column " + quote(name) + " for rank.ignore_columns" +
                      did_you_mean(close_match(name, names_)));
      }
      roles[*column] = TableLayout::kIgnored;
    }
  }

  // Features get ids in their order or, if the training data had names, the ids that those had there.
  void number_features(TableLayout& layout) const {
    std::unordered_map<std::string_view, std::size_t> by_name;
    std::unordered_map<std::string_view, std::size_t> by_key;
    std::vector<std::string> in_order{""};
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (layout.roles[column] != kFeature) continue;
      if (!by_name.emplace(names_[column], column).second)
        throw BadLine(fmt::format("two columns are named {}; rename or remove one", quote(names_[column])));
      by_key.emplace(keys_[column], column);
      in_order.push_back(names_[column]);
      layout.roles[column] = TableLayout::kIgnored;
    }
    layout.feature_names = options_.feature_names.empty() ? in_order : options_.feature_names;
    for (int id = 1; id < std::ssize(layout.feature_names); ++id) {
      std::string& name = layout.feature_names[id];
      if (const auto exact = by_name.find(name); exact != by_name.end()) {
        layout.roles[exact->second] = id;
      } else if (const auto loose = by_key.find(heading_key(name)); loose != by_key.end()) {
        layout.roles[loose->second] = id;
      } else {
        name.clear();
      }
    }
  }

  const ReadOptions& options_;
  std::vector<std::string> names_;
  std::vector<std::string> keys_;
  std::unordered_multiset<std::string> training_keys_;
};

// The label is the first column that the user has not numbered, and the query the next. Throws BadLine.
std::vector<int> roles_by_position(std::size_t width, bool grouped, const ReadOptions& options) {
  std::vector<int> roles(width, kFeature);
  const auto assign = [&](const std::string& number, int role) {
    const std::optional<std::size_t> column = column_numbered(number, width);
    if (column && roles[*column] == kFeature) {
      roles[*column] = role;
    } else if (!number.empty() && (options.is_training() || parse_integer(number))) {
      throw BadLine(
          fmt::format("the column {} is asked for, but this file has no header; give each column its "
                      "own number from 1 to {}",
                      quote(number), width));
    }
  };
  assign(options.columns.label, TableLayout::kLabel);
  assign(options.columns.query, TableLayout::kQuery);
  for (const NamedRole& further : further_roles(options.columns)) assign(further.name, further.role);
  // Beside a header, numbers meant the training file's columns, whose features are matched in order here.
  if (options.feature_names.size() <= 1) {
    for (const std::string& number : options.columns.ignored) assign(number, TableLayout::kIgnored);
  }
  for (const int role : {TableLayout::kLabel, TableLayout::kQuery}) {
    if (std::ranges::count(roles, role) > 0 || (role == TableLayout::kQuery && grouped)) continue;
    const auto free = std::ranges::find(roles, kFeature);
    if (free == roles.end()) throw BadLine("found no document; give rows of a label, a query and features");
    *free = role;
  }
  if (options.width == 1) std::ranges::replace(roles, kFeature, TableLayout::kIgnored);  // none is wanted
  int id = 0;
  for (int& role : roles) role = role == kFeature ? ++id : role;
  return roles;
}

}  // namespace

int count_headings(const Row& row, const ReadOptions& options) {
  // A key may give a column's number, and a cell that equals it is no heading unless the row numbers them
  // all.
  const bool numbers_columns = row.width() > 3 && counts_up(row, row[0].empty() ? 1 : 0, 0);
  Row words = row;
  if (!numbers_columns) std::erase_if(words.cells, is_number);
  return Header(words, options).count_headings();
}

TableLayout find_layout(const Table& table, bool grouped, const ReadOptions& options) {
  const Row& header = table.header();
  // Only known headings make a comment a header.
  const bool has_header =
      !header.cells.empty() && (!header.is_comment || count_headings(header, options) >= kProofOfHeader);
  const Row& first = has_header ? header : table.body().front();
  TableLayout layout;
  layout.separator = table.separator();
  layout.numbers = NumberFormat(table.separator());
  try {
    if (has_header) {
      layout.header.assign(header.cells.begin(), header.cells.end());
      Header(header, options).assign_roles(layout, grouped);
    } else {
      layout.roles = roles_by_position(first.cells.size(), grouped, options);
    }
  } catch (const BadLine& error) {
    table.fail(first, error.what());
  }
  if (std::ranges::max(layout.roles) > kHighestFeatureId)
    table.fail(first,
               fmt::format("there are more than the limit of {} features; remove some", kHighestFeatureId));
  for (const Row& row : table.body()) {
    for (std::size_t column = 0; column < layout.roles.size(); ++column) {
      if (TableLayout::holds_number(layout.roles[column])) layout.numbers.observe(row[column], column);
    }
  }
  return layout;
}

}  // namespace Atoll::rank
