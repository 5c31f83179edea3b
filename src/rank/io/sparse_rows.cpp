#include "rank/io/sparse_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr int kLinesToLookAt = 64;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_query_id(std::string_view word) {
  return word.size() >= 4 && word[3] == ':' && to_upper(word.substr(0, 3)) == "QID";
}

bool is_pair(std::string_view word) {
  const std::size_t colon = word.find(':');
  return colon != std::string_view::npos && parse_integer(word.substr(0, colon));
}

// LETOR writes `docid = NAME ...`; elsewhere a comment opens with the name.
std::string_view name_in(std::string_view comment) {
  const std::size_t key = comment.find("docid");
  if (key != std::string_view::npos) {
    const std::string_view rest = trim(comment.substr(key + 5));
    if (rest.starts_with('=') || rest.starts_with(':')) comment = rest.substr(1);
  }
  return take_word(comment);
}

// The common case, `digits:number`, in one pass. Returns null for anything else.
const char* scan_pair(const char* at, const char* end, FeatureValue& entry) {
  const char* const first = at;
  entry.id = 0;
  for (; at != end && is_digit(*at) && entry.id <= kHighestFeatureId; ++at)
    entry.id = entry.id * 10 + (*at - '0');
  if (at == first || at == end || *at != ':' || entry.id > kHighestFeatureId) return nullptr;
  at = scan_value(at + 1, end, entry.value);
  return at != nullptr && (at == end || is_blank(*at)) ? at : nullptr;
}

FeatureValue read_pair(std::string_view word) {
  const std::size_t colon = word.find(':');
  const std::string_view digits = word.substr(0, colon);
  if (colon == std::string_view::npos || digits.empty() || !std::ranges::all_of(digits, is_digit)) {
    throw BadLine(
        fmt::format("found {} where a feature belongs; write index:value with an index from 0, and "
                    "put # before a comment",
                    quote(word)));
  }
  const std::optional<std::int64_t> id = parse_integer(digits);
  if (!id || *id > kHighestFeatureId) {
    throw BadLine(fmt::format("the feature index {} is above the limit of {}; number the features densely",
                              quote(digits), kHighestFeatureId));
  }
  if (colon + 1 == word.size()) {
    throw BadLine(fmt::format("feature {} has no value; write one right after the colon, or NULL", *id));
  }
  const std::string_view value = word.substr(colon + 1);
  return {static_cast<int>(*id), to_value(value, parse_real(value), fmt::format("feature {}", *id))};
}

}  // namespace

bool looks_sparse(std::string_view opening) {
  Lines lines(opening);
  while (const std::optional<std::string_view> line = lines.next()) {
    if (lines.number() > kLinesToLookAt) break;
    std::string_view rest = line->substr(0, line->find('#'));
    const bool labelled = parse_real(take_word(rest)).has_value();
    const std::string_view second = take_word(rest);
    if (is_query_id(second) ? !parse_real(take_word(rest)) : labelled && is_pair(second)) return true;
  }
  return false;
}

bool SparseParser::parse(std::string_view line, ParsedRow& row, std::vector<FeatureValue>& entries) {
  const std::size_t comment = line.find('#');
  std::string_view rest = line.substr(0, comment);
  const std::string_view label = take_word(rest);
  if (label.empty()) return false;
  row = {to_label(label, parse_real(label)),
         {},
         comment == std::string_view::npos ? "" : name_in(line.substr(comment + 1))};

  const std::size_t first = entries.size();
  int previous = -1;
  bool ascending = true;
  const char* const end = rest.data() + rest.size();
  for (const char* at = rest.data(); (at = std::find_if_not(at, end, is_blank)) != end;) {
    FeatureValue entry;
    if (const char* const after = scan_pair(at, end, entry)) {
      at = after;
    } else {
      const std::string_view word(at, std::find_if(at, end, is_blank));
      at += word.size();
      if (is_query_id(word) && row.query.empty()) {
        row.query = word.substr(4);
        if (row.query.empty()) throw BadLine("qid: has no value; write the query's id right after the colon");
        continue;
      }
      entry = read_pair(word);
    }
    ascending &= entry.id > previous;
    previous = entry.id;
    entries.push_back(entry);
  }
  if (!ascending) refuse_repeats(entries.data() + first, entries.data() + entries.size());
  return true;
}

void SparseParser::refuse_repeats(const FeatureValue* first, const FeatureValue* last) {
  ids_.clear();
  for (; first != last; ++first) ids_.push_back(first->id);
  std::ranges::sort(ids_);
  const auto repeat = std::ranges::adjacent_find(ids_);
  if (repeat != ids_.end()) throw BadLine(fmt::format("feature {} appears twice; keep one value", *repeat));
}

}  // namespace Atoll::rank
