#include "rank/io/table_header.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "rank/io/rows.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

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

[[noreturn]] void missing(const std::string& usual, const std::string& chosen, const char* key) {
  throw BadLine(fmt::format("the header has no column {}; rename the column, or give its name in {}",
                            quote(chosen.empty() ? usual : chosen), key));
}

}  // namespace

TableHeader::TableHeader(const std::vector<std::string_view>& cells, const ReadOptions& options)
    : options_(options), names_(cells.begin(), cells.end()), keys_(cells.size()) {
  std::ranges::transform(cells, keys_.begin(), key_of);
  label_ = find(options.columns.label, kLabelNames);
  query_ = find(options.columns.query, kQueryNames);
}

int TableHeader::evidence() const {
  const auto known = [&](const std::string& name) {
    return !name.empty() && std::ranges::count(keys_, key_of(name)) > 0;
  };
  return label_.has_value() + query_.has_value() + std::ranges::any_of(options_.feature_names, known);
}

void TableHeader::describe(TableLayout& layout, bool grouped) const {
  if (!label_ && options_.need_labels) missing("label", options_.columns.label, "rank.label_column");
  if (!query_ && options_.need_queries && !grouped)
    missing("qid", options_.columns.query, "rank.query_column");
  if (options_.is_training()) require_ignored_columns();
  constexpr int kFeature = 0;
  layout.roles.assign(names_.size(), kFeature);
  for (std::size_t column = 0; column < names_.size(); ++column) {
    if (is_ignored(column)) layout.roles[column] = TableLayout::kIgnored;
  }
  if (const auto name = find("", kDocumentNames)) layout.roles[*name] = TableLayout::kName;
  if (label_) {
    layout.roles[*label_] = TableLayout::kLabel;
    layout.label_name = names_[*label_];
  }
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

std::optional<std::size_t> TableHeader::find(const std::string& chosen, std::string_view usual) const {
  const std::string key = key_of(chosen);
  for (const std::string_view candidate :
       chosen.empty() ? split(usual, ' ') : std::vector<std::string_view>{key}) {
    const auto found = std::ranges::find(keys_, candidate);
    if (found != keys_.end() && !is_training_feature(*found)) return found - keys_.begin();
  }
  return std::nullopt;
}

// One called "rating" is not the label just because this file has none.
bool TableHeader::is_training_feature(const std::string& key) const {
  return std::ranges::count(keys_, key) <= std::ranges::count(options_.feature_names, key, key_of);
}

// A misspelt name would let a column that gives the labels away into the model.
void TableHeader::require_ignored_columns() const {
  for (const std::string& name : options_.columns.ignored) {
    if (std::ranges::count(keys_, key_of(name)) > 0) continue;
    throw BadLine(fmt::format("the header has no column {}; the nearest is {}. Correct rank.ignore_columns",
                              quote(name), quote(nearest(name, names_))));
  }
}

// Data frames save their row numbers under no name, and a query's text often stands beside its id.
bool TableHeader::is_ignored(std::size_t column) const {
  const std::string& key = keys_[column];
  return key.empty() || key.starts_with("UNNAMED:") || key == "QUERY" ||
         std::ranges::count(options_.columns.ignored, key, key_of) > 0;
}

// Gives the columns the ids that their names had in training.
void TableHeader::match_features(TableLayout& layout,
                                 const std::unordered_map<std::string, int>& columns) const {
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

}  // namespace Atoll::rank
