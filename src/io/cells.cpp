#include "io/cells.hpp"

namespace Atoll::cells {

std::optional<std::string_view> take_quoted(std::string_view& text, char separator, CellStore& store) {
  std::size_t end = text.find('"', 1);
  while (end != std::string_view::npos && text.substr(end + 1).starts_with('"'))
    end = text.find('"', end + 2);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  const std::string_view after = take_plain(text, separator);
  if (after.empty() && inside.find('"') == std::string_view::npos) return trim(inside);

  std::string& joined = store.emplace_front();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) joined += inside[at];
  return trim(joined.append(after));
}

}  // namespace Atoll::cells
