#include "config/value.hpp"

#include <algorithm>
#include <cmath>

#include "config/file_uri.hpp"
#include "io/encoding.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

// Reals up to here hold every integer exactly.
constexpr double kMaxIntegerAsReal = 1e15;

// Also as a real, such as 1e6.
std::optional<std::int64_t> parse_bounded_integer(const Key& key, std::string_view text) {
  std::optional<std::int64_t> integer = parse_integer(text);
  const std::optional<double> real = parse_real(text);
  if (!integer && real && std::abs(*real) < kMaxIntegerAsReal && std::trunc(*real) == *real) {
    integer = static_cast<std::int64_t>(*real);
  }
  return integer && key.bounds.contain(static_cast<double>(*integer)) ? integer : std::nullopt;
}

std::optional<Value> parse_duration(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() > 3) return std::nullopt;
  double seconds = 0;
  for (const std::string_view part : parts) {
    const std::optional<double> number = parse_real(part);
    if (!number || *number < 0) return std::nullopt;
    seconds = 60 * seconds + *number;
  }
  return std::isfinite(seconds) ? std::optional<Value>(seconds) : std::nullopt;
}

std::optional<Value> parse_list(const Key& key, std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<int> items;
  for (const std::string_view part : split(text, ',')) {
    const std::optional<std::int64_t> item = parse_bounded_integer(key, trim(part));
    if (!item) return std::nullopt;
    items.push_back(static_cast<int>(*item));
  }
  return items;
}

std::optional<Value> parse_text(const Key& key, std::string_view text) {
  if (text.empty() || text.find('\0') != std::string_view::npos) return std::nullopt;
  if (key.field.choices().empty()) return std::string(text);
  const auto choice = std::ranges::find(key.field.choices(), to_upper(text), to_upper);
  return choice == key.field.choices().end() ? std::nullopt : std::optional<Value>(*choice);
}

std::optional<Value> parse_names(std::string_view text) {
  const std::vector<std::string_view> items = list_items(text);
  if (items.empty()) return Value();
  std::vector<std::string> names;
  for (const std::string_view name : items) {
    if (name.empty() || name.find('\0') != std::string_view::npos) return std::nullopt;
    names.emplace_back(name);
  }
  return names;
}

}  // namespace

std::string_view without_quotes(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::vector<std::string_view> list_items(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = trim(text.substr(1, text.size() - 2));
  if (text.empty()) return {};
  std::vector<std::string_view> items = split(text, ',');
  for (std::string_view& item : items) item = without_quotes(trim(item));
  return items;
}

std::optional<Value> parse_value(const Key& key, std::string_view text) {
  const bool has_default = !std::holds_alternative<std::monostate>(key.field.get());
  if (key.automatic ? to_upper(text) == "AUTO" : !has_default && text == "none") return Value();
  switch (key.field.type()) {
    case Type::kBoolean:
      if (const std::string word = to_upper(text); word == "TRUE" || word == "FALSE") return word == "TRUE";
      break;
    case Type::kInteger:
      if (const auto integer = parse_bounded_integer(key, text)) return Value(*integer);
      break;
    case Type::kReal:
      if (const auto real = parse_real(text); real && key.bounds.contain(*real)) return Value(*real);
      break;
    case Type::kDuration:
      return parse_duration(text);
    case Type::kIntegerList:
      return parse_list(key, text);
    case Type::kText:
      return parse_text(key, to_utf8(text));
    case Type::kPath:
    case Type::kPathList:
      return parse_text(key, decode_path(text));
    case Type::kTextList:
      return parse_names(to_utf8(text));
    case Type::kParameters:  // they are set member by member
      break;
  }
  return std::nullopt;
}

}  // namespace Atoll
