#include "support/cells.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace Atoll {
namespace {

void skip_padding(std::string_view& text, char separator) {
  while (!text.empty() && is_blank(text.front()) && (text.front() != separator || separator == ' '))
    text.remove_prefix(1);
}

std::optional<std::string_view> take_quoted(std::string_view& text, CellStore& store) {
  std::size_t end = text.find('"', 1);
  while (end != std::string_view::npos && text.substr(end + 1).starts_with('"'))
    end = text.find('"', end + 2);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  if (inside.find('"') == std::string_view::npos) return inside;
  std::string& single = store.emplace_front();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) single += inside[at];
  return single;
}

std::string_view take_plain(std::string_view& text, char separator) {
  const auto* const end = std::ranges::find_if(text, [separator](char letter) {
    return letter == separator || letter == '\n' || (separator == ' ' && is_blank(letter));
  });
  const std::string_view plain(text.begin(), end);
  text.remove_prefix(plain.size());
  return plain;
}

}  // namespace

std::optional<Cell> take_cell(std::string_view& text, char separator, CellStore& store) {
  skip_padding(text, separator);
  std::optional<std::string_view> quoted;
  if (text.starts_with('"') && !(quoted = take_quoted(text, store))) return std::nullopt;
  std::string_view content = take_plain(text, separator);
  if (quoted)
    content = trim(content).empty() ? *quoted : store.emplace_front(std::string(*quoted).append(content));

  if (separator == ' ') skip_padding(text, separator);
  const bool ends_row = text.empty() || text.front() == '\n';
  if (!text.empty() && (ends_row || separator != ' ')) text.remove_prefix(1);
  return Cell{trim(content), ends_row};
}

}  // namespace Atoll
