#include "io/headings.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kDistinctiveLength = 7;  // a keyword so long counts even inside a word

}  // namespace

std::vector<std::string> words_of(std::string_view heading) {
  std::vector<std::string> words;
  const auto is_letter = [](unsigned char byte) { return byte >= 0x80 || std::isalpha(byte) != 0; };
  unsigned char previous = ' ';
  for (const unsigned char byte : heading) {
    const bool begins_word = !is_letter(previous) || (std::islower(previous) != 0 && std::isupper(byte) != 0);
    if (is_letter(byte) && begins_word) words.emplace_back();
    if (is_letter(byte)) words.back() += static_cast<char>(std::toupper(byte));
    previous = byte;
  }
  return words;
}

std::string heading_key(std::string_view name) {
  std::string key = to_upper(name);
  std::erase_if(key, [](char letter) { return is_blank(letter) || letter == '_' || letter == '-'; });
  return key;
}

bool mentions(std::string_view heading, Keywords keywords) {
  return std::ranges::any_of(words_of(heading), [&](const std::string& word) {
    return std::ranges::any_of(keywords, [&](std::string_view keyword) {
      return keyword.size() >= kDistinctiveLength ? word.find(keyword) != std::string::npos : word == keyword;
    });
  });
}

Columns columns_named(const Row& header, Keywords keywords) {
  Columns exact;
  Columns mentioning;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (!mentions(header[column], keywords)) continue;
    const std::vector<std::string> words = words_of(header[column]);
    (words.size() == 1 && std::ranges::count(keywords, words[0]) > 0 ? exact : mentioning).push_back(column);
  }
  return exact.empty() ? mentioning : exact;
}

std::optional<std::size_t> find_column(const Row& header, std::string_view name_or_number,
                                       std::size_t width) {
  const auto named = std::ranges::find(header.cells, to_upper(name_or_number), to_upper);
  if (named != header.cells.end()) return named - header.cells.begin();
  const std::int64_t number = parse_integer(name_or_number).value_or(0);
  if (number < 1 || static_cast<std::size_t>(number) > width) return std::nullopt;
  return number - 1;
}

}  // namespace Atoll
