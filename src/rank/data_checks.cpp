#include "rank/data_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "io/headings.hpp"
#include "io/spelling.hpp"
#include "rank/documents.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr float kHighestGrade = 10;
constexpr double kRoundedShare = 0.02;  // of the highest value
constexpr int kMinRowsToNumber = 8;
// Within one query or two, a counter is as likely the rank that another system gave.
constexpr std::size_t kMinQueriesToNumber = 3;

class Column {
 public:
  Column(const Dataset& data, int id) : data_(data), id_(id), words_(words_of(name())) {}

  std::string name() const { return data_.feature_names.empty() ? "" : data_.feature_names[id_]; }

  // Whole numbers under a name such as product_id, or the rows' own numbers.
  bool is_id() const {
    if (!words_.empty() && mentions(words_.back(), {"ID", "SKU", "ITEMID", "USERID", "PRODUCTID"}))
      return is_whole() && varies_in_a_query() && has_more_than_two_values();
    return !data_.is_sparse() && data_.size() >= kMinRowsToNumber &&
           data_.queries.size() >= kMinQueriesToNumber && numbers_rows();
  }

  // A product's weight varies within a query, and a query's does not.
  bool is_weight() const {
    if (!mentions(name(), {"WEIGHT", "WEIGHTS", "TRAFFIC"}) || is_constant()) return false;
    return has_only({"SAMPLE", "INSTANCE", "ROW", "WEIGHT", "WEIGHTS"}, 2) || !varies_in_a_query();
  }

  bool is_position() const {
    return mentions(name(), {"POSITION", "POS", "RANK"}) && !is_constant() &&
           has_only({"POSITION", "POS", "RANK", "LOGGED", "LOG", "DISPLAY", "DISPLAYED", "SHOWN", "RESULT",
                     "SERP", "CLICK", "AVG", "AVERAGE"},
                    1);
  }

  bool is_page() const {
    return data_.exposures && mentions(name(), {"PAGE"}) && !is_constant() &&
           has_only({"PAGE", "NUMBER", "NO", "NUM", "RESULT", "SERP"}, 1);
  }

  // As a fraction or in percent, and perhaps rounded.
  bool is_click_rate() const {
    if (!data_.exposures || is_constant()) return false;
    const double tolerance = kRoundedShare * range().second;
    return std::ranges::any_of(std::array{1.0, 100.0}, [&](double scale) {
      return std::ranges::all_of(data_.documents, [&](const Document& document) {
        const Exposure& row = (*data_.exposures)[document.row];
        return std::abs(at(document) * row.impressions - scale * row.clicks) <= tolerance * row.impressions;
      });
    });
  }

 private:
  double at(const Document& document) const { return feature_value(data_, document, id_); }

  bool has_only(Keywords keywords, std::size_t min_words) const {
    return words_.size() >= min_words && std::ranges::all_of(words_, [&](const std::string& word) {
             return std::ranges::count(keywords, word) > 0;
           });
  }

  bool varies_in(std::span<const Document> documents) const {
    return std::ranges::any_of(
        documents, [&](const Document& document) { return at(document) != at(documents.front()); });
  }

  bool is_constant() const { return !varies_in(data_.documents); }

  bool varies_in_a_query() const {
    return std::ranges::any_of(data_.queries,
                               [&](const Query& query) { return varies_in(documents_of(data_, query)); });
  }

  bool is_whole() const {
    return std::ranges::all_of(
        data_.documents, [&](const Document& document) { return at(document) == std::trunc(at(document)); });
  }

  std::pair<double, double> range() const {
    const auto [least, most] =
        std::ranges::minmax(data_.documents, {}, [&](const Document& document) { return at(document); });
    return {at(least), at(most)};
  }

  bool has_more_than_two_values() const {
    const std::pair<double, double> ends = range();
    return std::ranges::any_of(data_.documents, [&](const Document& document) {
      return ends.first < at(document) && at(document) < ends.second;
    });
  }

  // Whether the values are consecutive numbers, each once and in any order. Other columns fail within a few
  // rows.
  bool numbers_rows() const {
    const double first = at(data_.documents.front());
    std::unordered_set<double> seen;
    for (const Document& document : data_.documents) {
      const double value = at(document);
      if (value != std::trunc(value) || std::abs(value - first) >= data_.size() || !seen.insert(value).second)
        return false;
    }
    return range().second - range().first == data_.size() - 1;
  }

  const Dataset& data_;
  int id_;
  std::vector<std::string> words_;
};

}  // namespace

std::string how_to_ignore(const std::string& column, const DataChecks& checks) {
  if (checks.door != Door::kKeys || column.empty()) return "leave it out";
  return "set " + checks.setting("rank.ignore_columns", replace_control_characters(column, ' '));
}

void check_columns(const Dataset& train, const std::optional<std::vector<int>>& named,
                   const DataChecks& checks) {
  for (int id = train.first_id; id < train.width && checks.enabled; ++id) {
    if (named && std::ranges::count(*named, id) > 0) continue;
    const Column column(train, id);
    const auto refuse = [&](std::string_view check, std::string_view fault, const char* key,
                            const char* keyword) {
      const std::string subject =
          column.name().empty() ? fmt::format("feature {}", id) : "the column " + quote(column.name());
      const std::string use =
          key == nullptr ? ""
          : checks.door == Door::kKeys
              ? "set " + checks.setting(key, replace_control_characters(column.name(), ' ')) + ", or "
              : fmt::format("give it as {}, or ", keyword);
      checks.refuse(check, train.path,
                    fmt::format("{} {}; {}{}", subject, fault, use, how_to_ignore(column.name(), checks)));
    };
    if (!named && column.is_id())
      refuse("id-feature", "looks like an id, which a model can only overfit", nullptr, nullptr);
    if (!named && column.is_click_rate())
      refuse("click-rate", "holds the log's own click rates, which give the labels away", nullptr, nullptr);
    if (column.is_page())
      refuse("position-column", "looks like the page, so count the positions on from one page to the next",
             nullptr, nullptr);
    if (column.is_weight())
      refuse("weight-column", "looks like a weight, but every query would count the same",
             "rank.weight_column", "sample_weight");
    if (column.is_position())
      refuse("position-column",
             "looks like the logged position, which biases clicks and is not known before ranking",
             "rank.position_column", "position");
  }
}

void check_counts(const Dataset& data, std::optional<Gain> chosen, const DataChecks& checks) {
  if (chosen || data.gain != Gain::kExponential || data.documents.empty()) return;
  const float highest = label_range(data).highest;
  if (highest <= kHighestGrade) return;
  checks.refuse("counts", data.path,
                fmt::format("the labels reach {0}, as counts do, and that one would have the gain 2^{0} - 1; "
                            "set {1}, and check which column is the label",
                            highest, checks.setting("rank.gain", "linear")));
}

void check_query_names(std::span<const std::string_view> names, const std::string& origin,
                       const DataChecks& checks) {
  if (!checks.applies("spelling")) return;
  if (const auto variants = find_case_variants(names))
    checks.refuse("spelling", origin,
                  fmt::format("{} and {} would be two queries; spell them alike", quote(variants->first),
                              quote(variants->second)));
}

}  // namespace Atoll::rank
