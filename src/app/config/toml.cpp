#include "app/config/toml.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <sstream>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

// Dotted keys nest without limit, and toml++ recurses into them.  The longest value of any key has no more
// dots.
constexpr std::ptrdiff_t kMaxDotsInLine = 8192;
constexpr std::ptrdiff_t kMaxKeyParts = 16;
constexpr double kMaxExactInteger = 0x1p53;

bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

// toml++ up to 3.4 has undefined behaviour where it tests a letter such as é for white space. It does that
// outside strings and comments, and after a line continuation. A parse with those letters masked reports the
// first case as the syntax error that it is, and this reports the second.
void check_lines(std::string_view text, const std::filesystem::path& file) {
  Lines lines(text);
  bool continued = false;
  while (const auto line = lines.next()) {
    if (std::ranges::count(*line, '.') > kMaxDotsInLine)
      throw InputError(file, lines.number(), "this line is too long for a config");
    const std::string_view content = trim(*line);
    if (content.empty()) continue;
    if (continued && !is_ascii(content.front())) {
      throw InputError(file, lines.number(),
                       "a continued line must begin with ASCII; join it to the line above");
    }
    continued = content.ends_with('\\');
  }
}

std::string with_non_ascii_masked(std::string_view text) {
  std::string masked(text);
  std::ranges::replace_if(masked, std::not_fn(is_ascii), '?');
  return masked;
}

std::string spell(const toml::node& node) {
  if (const auto* const text = node.as_string()) return text->get();
  if (const auto* const integer = node.as_integer()) return std::to_string(integer->get());  // not in hex
  std::ostringstream spelling;
  node.visit([&](const auto& value) { spelling << value; });
  return spelling.str();
}

// Integers alone are spelt as one value.
bool has_items(const toml::array& list) {
  return !list.empty() && !list.is_homogeneous<std::int64_t>() &&
         std::all_of(list.begin(), list.end(), [](const toml::node& item) { return item.is_value(); });
}

void flatten(const toml::table& table, const std::string& prefix, const std::filesystem::path& file,
             std::vector<TomlEntry>& entries) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (std::ranges::count(name, '.') >= kMaxKeyParts)
      throw InputError(file, node.source().begin.line, quote(name) + " is too long for a key");
    const toml::array* const list = node.as_array();
    if (const toml::table* const inner = node.as_table()) {
      flatten(*inner, name + ".", file, entries);
    } else if (list != nullptr && has_items(*list)) {
      TomlEntry& entry = entries.emplace_back(TomlEntry{name, "", node.source().begin.line});
      for (const toml::node& item : *list) entry.items.push_back(spell(item));
    } else if (list != nullptr && !list->empty() && !list->is_homogeneous<std::int64_t>()) {
      throw InputError(file, node.source().begin.line,
                       quote(name) + " cannot be this list, which holds lists or tables");
    } else {
      entries.push_back({name, spell(node), node.source().begin.line});
    }
  }
}

// With text in double quotes. Only a long list takes several lines.
std::string format_node(const toml::node& node) {
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

std::string format_key(const std::string& name) {
  const auto is_bare = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return Atoll::is_ascii(name) && std::ranges::all_of(name, is_bare) ? name : format_node(toml::value(name));
}

struct ValueFormatter {
  std::string operator()(std::monostate /*unset*/) const { return "unset"; }
  std::string operator()(bool truth) const { return format_node(toml::value(truth)); }
  std::string operator()(std::int64_t integer) const { return format_node(toml::value(integer)); }
  std::string operator()(const std::string& text) const { return format_node(toml::value(text)); }

  std::string operator()(double real) const {
    const bool is_integer = std::trunc(real) == real && std::abs(real) <= kMaxExactInteger;
    return is_integer ? (*this)(static_cast<std::int64_t>(real)) : format_node(toml::value(real));
  }

  // A line for each.
  std::string operator()(const std::vector<Parameter>& parameters) const {
    std::vector<std::string> lines;
    lines.reserve(parameters.size());
    for (const Parameter& parameter : parameters)
      lines.push_back(fmt::format("{} = {{ {} }}", format_key(parameter.name), members_of(parameter)));
    return fmt::format("{}", fmt::join(lines, "\n"));
  }

  std::string members_of(const Parameter& parameter) const {
    std::string text = !parameter.choices.empty()  ? "choices = " + (*this)(parameter.choices)
                       : parameter.permutation > 0 ? fmt::format("permutation = {}", parameter.permutation)
                                                   : fmt::format("min = {}, max = {}", (*this)(parameter.min),
                                                                 (*this)(parameter.max));
    if (parameter.start) text += ", start = " + (*this)(*parameter.start);
    if (!parameter.start_text.empty()) text += ", start = " + (*this)(parameter.start_text);
    if (parameter.log) text += ", log = true";
    if (parameter.integer) text += ", integer = true";
    return text;
  }

  template <class Item>
  std::string operator()(const std::vector<Item>& list) const {
    toml::array array;
    for (const Item& item : list) array.push_back(item);
    return format_node(array);
  }
};

}  // namespace

std::vector<TomlEntry> parse_toml(std::string_view text, const std::filesystem::path& file) {
  check_lines(text, file);
  std::vector<TomlEntry> entries;
  try {
    static_cast<void>(toml::parse(with_non_ascii_masked(text)));
    flatten(toml::parse(text), "", file, entries);
  } catch (const toml::parse_error& error) {
    throw InputError(
        file, error.source().begin.line,
        std::string(error.description()) + "; a config is TOML: key = value, with text in quotes");
  }
  std::ranges::stable_sort(entries, {}, &TomlEntry::line);
  return entries;
}

std::string format_toml_value(const Value& value) { return std::visit(ValueFormatter(), value); }

// Entry by entry, since a toml::table would sort the keys.
std::string format_toml(const std::vector<std::pair<std::string, Value>>& entries) {
  std::string text;
  std::string open_section;
  for (const auto& [name, value] : entries) {
    if (std::holds_alternative<std::vector<Parameter>>(value)) {
      text += "\n[" + name + "]\n" + format_toml_value(value) + "\n";
      continue;
    }
    const std::size_t dot = name.find('.');
    if (dot != std::string::npos && name.substr(0, dot) != open_section) {
      open_section = name.substr(0, dot);
      text += "\n[" + open_section + "]\n";
    }
    text += name.substr(dot + 1) + " = " + format_toml_value(value) + "\n";
  }
  return text;
}

}  // namespace Atoll
