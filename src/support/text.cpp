#include "support/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace Atoll {
namespace {

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

std::string_view without_plus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

// The optimal string alignment distance, in which swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j - 1] + (from[i - 1] != to[j - 1]), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_upper(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return upper;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view take_word(std::string_view& text) {
  const auto* const begin = std::find_if_not(text.begin(), text.end(), is_space);
  const auto* const end = std::find_if(begin, text.end(), is_space);
  text = {end, text.end()};
  return {begin, end};
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  text = without_plus(text);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
  text = without_plus(text);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                           : std::nullopt;
}

std::string replace_control_characters(std::string text, char replacement) {
  for (char& letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == 0x7F) letter = replacement;
  }
  return text;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::size_t end = std::min(kLongest, text.size());
  while (end < text.size() && end < kLongest + 3 && (text[end] & 0xC0) == 0x80) ++end;  // of a character
  const std::string shown = replace_control_characters(std::string(text.substr(0, end)), '?');
  return "'" + shown + (text.size() > end ? "...'" : "'");
}

std::optional<std::string> close_match(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kMaxComparedBytes = 100;  // the time is in proportion to them
  constexpr std::size_t kShortestStem = 3;
  const std::string typed = to_upper(word.substr(0, kMaxComparedBytes));
  std::optional<std::string> match;
  std::size_t fewest = kMaxComparedBytes;
  for (const std::string& candidate : candidates) {
    const std::string known = to_upper(candidate);
    const std::size_t edits = edit_distance(typed, known);
    const bool is_slip = 4 * edits <= std::max(typed.size(), known.size()) + 2;
    const bool shares_stem = std::min(typed.size(), known.size()) >= kShortestStem &&
                             (typed.starts_with(known) || known.starts_with(typed));
    if (edits >= fewest || !(is_slip || shares_stem)) continue;
    match = candidate;
    fewest = edits;
  }
  return match;
}

std::string did_you_mean(const std::optional<std::string>& match) {
  return match ? "; did you mean " + quote(*match) + "?" : "";
}

unsigned char bits_in_any_byte(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits;
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  ++number_;
  return line;
}

}  // namespace Atoll
