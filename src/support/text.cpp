#include "support/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <functional>
#include <numeric>

namespace Atoll {
namespace {

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>(0xFF80 >> trailing | code >> 6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text.push_back(static_cast<char>(0x80 | (code >> 6 * i & 0x3F)));
}

std::string from_utf16(std::string_view raw, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(raw[at + big_endian]) |
           static_cast<unsigned char>(raw[at + !big_endian]) << 8;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < raw.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && at + 3 < raw.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

// The length of the well-formed UTF-8 character that opens the text, or 0.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & 0x7F >> length;
  for (const unsigned char next : text.substr(1, length - 1)) {
    if (next >> 6 != 2) return 0;
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> kMin{0, 0, 0x80, 0x800, 0x10000};
  return code >= kMin[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11 ? length : 0;
}

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u16string_view kDiffering =
      u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";  // from Latin-1, at 0x80
  static_assert(kDiffering.size() == 32);
  return byte < 0xA0 ? kDiffering[byte - 0x80] : byte;
}

std::string_view without_plus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = diagonal + (letter != to[j - 1]);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string to_utf8(std::string raw) {
  if (std::reduce(raw.begin(), raw.end(), 0, std::bit_or()) >> 7 == 0) return raw;
  std::string text;
  for (std::string_view rest = raw; !rest.empty();) {
    const std::size_t length = character_length(rest);
    text += rest.substr(0, length);
    if (length == 0) append_utf8(text, from_windows_1252(rest[0]));
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string normalise_text(std::string raw) {
  // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
  if (raw.starts_with("\xFF\xFE") || raw.starts_with("\xFE\xFF") ||
      (raw.size() >= 2 && (raw[0] == 0) != (raw[1] == 0))) {
    raw = from_utf16(raw, raw[0] == '\xFE' || raw[0] == 0);
  }
  raw = to_utf8(std::move(raw));
  if (raw.starts_with("\xEF\xBB\xBF")) raw.erase(0, 3);
  std::size_t kept = std::min(raw.find('\r'), raw.size());
  for (std::size_t at = kept; at < raw.size(); ++at) {
    if (raw[at] != '\r') {
      raw[kept++] = raw[at];
    } else if (raw[at + 1] != '\n') {
      raw[kept++] = '\n';
    }
  }
  raw.resize(kept);
  return raw;
}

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

bool is_grouped(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.size() < 5 || cell.size() % 4 == 0 || cell.front() == '0') return false;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    const bool is_digit = cell[at] >= '0' && cell[at] <= '9';
    if ((cell.size() - at) % 4 == 0 ? cell[at] != mark : !is_digit) return false;
  }
  return true;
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
  const std::string shown = replace_control_characters(to_utf8(std::string(text.substr(0, end))), '?');
  return "'" + shown + (text.size() > end ? "...'" : "'");
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  return *std::ranges::min_element(candidates, {},
                                   [&](const std::string& other) { return edit_distance(word, other); });
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  ++number_;
  return line;
}

}  // namespace Atoll
