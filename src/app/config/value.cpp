#include "app/config/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/config/file_uri.hpp"
#include "app/config/toml.hpp"
#include "engine/evolution/parameter_checks.hpp"
#include "io/json.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

// Reals up to here hold every integer exactly.
constexpr double kMaxIntegerAsReal = 1e15;

std::optional<Value> parse_numeric(const Key& key, std::string_view text) {
  if (const std::optional<std::int64_t> integer = parse_integer(text)) return integer_value(key, *integer);
  return number_value(key, parse_real(text).value_or(NAN));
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
    const std::optional<Value> item = parse_numeric(key, trim(part));
    if (!item) return std::nullopt;
    items.push_back(static_cast<int>(std::get<std::int64_t>(*item)));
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

bool is_storable(const std::string& text) {
  return text.find('\0') == std::string::npos && replace_invalid_utf8(text) == text;
}

}  // namespace

Field::Field(std::vector<double>& list)
    : type_(Type::kTextList),
      member_(&list),
      get_([&list] {
        std::vector<std::string> texts(list.size());
        std::ranges::transform(list, texts.begin(), [](double number) { return fmt::format("{}", number); });
        return list.empty() ? Value() : Value(texts);
      }),
      set_([&list](const Value& value) {
        list.clear();
        for (const std::string& text : std::get<std::vector<std::string>>(value))
          list.push_back(parse_real(text).value_or(NAN));
      }),
      holds_numbers_(true) {}

std::optional<Value> number_value(const Key& key, double number) {
  if (!std::isfinite(number) || !key.bounds.contain(number)) return std::nullopt;
  if (key.field.type() == Type::kReal || key.field.type() == Type::kDuration) return number;
  const bool is_whole = std::abs(number) < kMaxIntegerAsReal && std::trunc(number) == number;  // such as 1e6
  return is_whole ? std::optional<Value>(static_cast<std::int64_t>(number)) : std::nullopt;
}

std::optional<Value> integer_value(const Key& key, std::int64_t integer) {
  const auto number = static_cast<double>(integer);
  return key.field.type() == Type::kInteger && key.bounds.contain(number) ? Value(integer)
                                                                          : number_value(key, number);
}

Value parse_scalar(std::string_view text) {
  if (const std::string word = to_upper(text); word == "TRUE" || word == "FALSE") return word == "TRUE";
  if (const std::optional<double> number = parse_real(text)) return *number;
  return std::string(text);
}

std::string quote_value(const Value& value) {
  const auto* const text = std::get_if<std::string>(&value);
  return quote(text != nullptr ? *text : format_toml_value(value));
}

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
  const bool is_utf8 = replace_invalid_utf8(text) == text;
  switch (key.field.type()) {
    case Type::kBoolean:
      if (Value scalar = parse_scalar(text); std::holds_alternative<bool>(scalar)) return scalar;
      break;
    case Type::kInteger:
    case Type::kReal:
      return parse_numeric(key, text);
    case Type::kDuration:
      return parse_duration(text);
    case Type::kIntegerList:
      return parse_list(key, text);
    case Type::kText:
      return is_utf8 ? parse_text(key, text) : std::nullopt;
    case Type::kCountOrPath:
      if (parse_real(text)) return parse_numeric(key, text);
      [[fallthrough]];
    case Type::kPath:
    case Type::kPathList:
      return parse_text(key, decode_path(text));
    case Type::kTextList:
      return is_utf8 ? parse_names(text) : std::nullopt;
    case Type::kParameters:  // they are set member by member
      break;
  }
  return std::nullopt;
}

Parameter& parameter_named(std::vector<Parameter>& parameters, const std::string& name) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found != parameters.end()) return *found;
  if (parameters.size() == kMaxParameters)
    throw InputError(fmt::format("there may be {} parameters at most", kMaxParameters));
  return parameters.emplace_back(Parameter{name});
}

void set_member(Parameter& parameter, const std::string& member, const Value& value, const std::string& key) {
  const auto* const text = std::get_if<std::string>(&value);
  const Value scalar = text != nullptr ? parse_scalar(*text) : value;
  const auto* const truth = std::get_if<bool>(&scalar);
  const auto* const number = std::get_if<double>(&scalar);
  const bool is_number = number != nullptr && std::isfinite(*number);
  const auto require = [&](bool is_met, const std::string& accepted) {
    if (is_met) return;
    throw InputError(fmt::format("{} cannot be {}; give {}", quote(key), quote_value(value), accepted));
  };
  if (member == "min" || member == "max") {
    require(is_number, "a number");
    (member == "min" ? parameter.min : parameter.max) = *number;
  } else if (member == "log" || member == "integer") {
    require(truth != nullptr, "true or false");
    (member == "log" ? parameter.log : parameter.integer) = *truth;
  } else if (member == "start") {
    require(is_number || (text != nullptr && is_storable(*text) && !text->empty()),
            "a value of the parameter");
    parameter.start = is_number ? std::optional(*number) : std::nullopt;
    parameter.start_text = is_number ? "" : *text;
  } else if (member == "choices") {
    const Value list = text != nullptr ? parse_names(*text).value_or(Value()) : value;
    const auto* const choices = std::get_if<std::vector<std::string>>(&list);
    require(choices != nullptr && std::ranges::all_of(*choices, is_storable), "a list of texts or numbers");
    parameter.choices = *choices;
  } else if (member == "permutation") {
    constexpr Bounds kItems{1, std::numeric_limits<int>::max()};
    require(is_number && kItems.contain(*number) && std::trunc(*number) == *number, "a number of items");
    parameter.permutation = static_cast<int>(*number);
  } else {
    throw InputError(fmt::format(
        "unknown key {}; a parameter has min, max, start and log, and may be integer, choices or permutation",
        quote(key)));
  }
}

}  // namespace Atoll
