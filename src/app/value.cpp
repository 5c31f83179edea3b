#include "app/value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace Atoll {
namespace {

bool within(const Key& key, double number) { return key.least <= number && number <= key.most; }

std::optional<std::int64_t> parse_whole(const Key& key, std::string_view text) {
  std::optional<std::int64_t> whole = parse_integer(text);
  if (const auto real = parse_real(text);
      !whole && real && std::abs(*real) < 1e15 && std::trunc(*real) == *real) {
    whole = static_cast<std::int64_t>(*real);  // as in 1e6
  }
  return whole && within(key, static_cast<double>(*whole)) ? whole : std::nullopt;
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
    const std::optional<std::int64_t> item = parse_whole(key, trim(part));
    if (!item) return std::nullopt;
    items.push_back(static_cast<int>(*item));
  }
  return items;
}

std::optional<Value> parse_text(const Key& key, std::string_view text) {
  if (text.empty() || text.find('\0') != std::string_view::npos) return std::nullopt;
  if (key.choices.empty()) return std::string(text);
  const auto choice = std::ranges::find(key.choices, to_upper(text), to_upper);
  return choice == key.choices.end() ? std::nullopt : std::optional<Value>(*choice);
}

std::string toml_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : to_utf8(text)) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    const bool control = static_cast<unsigned char>(letter) < ' ' || letter == 0x7F;
    quoted += control ? fmt::format("\\u{:04X}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return quoted + '"';
}

}  // namespace

std::optional<Value> parse_value(const Key& key, std::string_view text) {
  if (to_upper(text) == "AUTO" && key.fallback == "auto") return Value();
  switch (key.type) {
    case Type::kInteger:
      if (const auto whole = parse_whole(key, text)) return Value(*whole);
      break;
    case Type::kReal:
      if (const auto real = parse_real(text); real && within(key, *real)) return Value(*real);
      break;
    case Type::kDuration:
      return parse_duration(text);
    case Type::kIntegerList:
      return parse_list(key, text);
    case Type::kText:
    case Type::kPath:
      return parse_text(key, text);
  }
  return std::nullopt;
}

std::string format_value(const Value& value) {
  struct Formatter {
    std::string operator()(std::monostate /*unset*/) const { return "unset"; }
    std::string operator()(std::int64_t whole) const { return std::to_string(whole); }
    std::string operator()(double real) const { return fmt::format("{}", real); }
    std::string operator()(const std::string& text) const { return toml_string(text); }
    std::string operator()(const std::vector<int>& list) const {
      return fmt::format("[{}]", fmt::join(list, ", "));
    }
  };
  return std::visit(Formatter(), value);
}

}  // namespace Atoll
