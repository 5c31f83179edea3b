#include "app/toml_reader.hpp"

// toml++ asserts, or in release builds assumes, things that malformed input makes false just before it
// reports that input. Without both, it only reports.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kLongestLine = 8192;  // dotted keys nest without limit, and toml++ recurses into them

std::string spell(const toml::node& node) {
  if (const auto* const text = node.as_string()) return text->get();
  if (const auto* const whole = node.as_integer()) return std::to_string(whole->get());  // not in hexadecimal
  std::ostringstream spelling;
  node.visit([&](const auto& value) { spelling << value; });
  return spelling.str();
}

void flatten(const toml::table& table, const std::string& prefix, const std::filesystem::path& file,
             std::vector<TomlEntry>& entries) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (const toml::table* const inner = node.as_table()) {
      flatten(*inner, name + ".", file, entries);
    } else if (const toml::array* const list = node.as_array();
               list && !list->empty() && !list->is_homogeneous<std::int64_t>()) {
      throw InputError(file, node.source().begin.line,
                       quote(name) + " cannot be this list; only lists of integers are used");
    } else {
      entries.push_back({name, spell(node), node.source().begin.line});
    }
  }
}

}  // namespace

std::vector<TomlEntry> read_toml_entries(std::string_view text, const std::filesystem::path& file) {
  Lines lines(text);
  while (const auto line = lines.next()) {
    if (line->size() > kLongestLine)
      throw InputError(file, lines.number(), "this line is too long for a config");
  }
  std::vector<TomlEntry> entries;
  try {
    flatten(toml::parse(text), "", file, entries);
  } catch (const toml::parse_error& error) {
    throw InputError(
        file, error.source().begin.line,
        std::string(error.description()) + "; a config is TOML: key = value, with text in quotes");
  }
  std::ranges::stable_sort(entries, {}, &TomlEntry::line);
  return entries;
}

}  // namespace Atoll
