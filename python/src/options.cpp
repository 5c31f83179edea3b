#include "python/src/options.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/config/keys.hpp"
#include "app/config/value.hpp"
#include "support/text.hpp"

namespace Atoll::python {
namespace {

std::string text_of(nb::handle value) { return nb::cast<std::string>(nb::str(value)); }

std::vector<std::string> texts_of(nb::handle list) {
  std::vector<std::string> texts;
  for (const nb::handle item : list) texts.push_back(text_of(item));
  return texts;
}

bool is_number(nb::handle value) {
  return !nb::isinstance<nb::bool_>(value) &&
         (nb::isinstance<nb::int_>(value) || nb::isinstance<nb::float_>(value));
}

// An integer too large for a double is infinite.
double real_of(nb::handle number) {
  double real = 0;
  return nb::try_cast(number, real) ? real : INFINITY;
}

std::optional<Value> number_from(nb::handle number, const Key& key) {
  std::int64_t integer = 0;
  const bool is_integer = nb::isinstance<nb::int_>(number) && nb::try_cast(number, integer);
  return is_integer ? integer_value(key, integer) : number_value(key, real_of(number));
}

// A keyword is an option's own name, or its whole name with an underscore for the dot.
bool answers_to(const Key& key, const std::string& keyword) {
  std::string whole = key.name;
  std::ranges::replace(whole, '.', '_');
  return keyword == whole || keyword == key.name || keyword == keyword_of(key.name);
}

bool has_type(nb::handle value, Type type) {
  const bool is_text = nb::isinstance<nb::str>(value);
  switch (type) {
    case Type::kBoolean:
      return nb::isinstance<nb::bool_>(value);
    case Type::kInteger:
    case Type::kReal:
      return is_number(value);
    case Type::kDuration:
      return is_number(value) || is_text;
    case Type::kIntegerList:
    case Type::kTextList:
      return nb::isinstance<nb::list>(value);
    case Type::kParameters:
      return nb::isinstance<nb::dict>(value);
    default:
      return is_text;
  }
}

[[noreturn]] void refuse_type(const std::string& keyword, nb::handle value, const std::string& accepted) {
  throw nb::type_error(
      fmt::format("{} cannot be of type {}; give {}", keyword, nb::inst_name(value).c_str(), accepted)
          .c_str());
}

std::vector<Parameter> parameters_from(const nb::dict& table) {
  std::vector<Parameter> parameters;
  for (const auto [name, members] : table) {
    if (!nb::isinstance<nb::dict>(members))
      refuse_type("parameters." + text_of(name), members, R"(a dict such as {"min": 0, "max": 10})");
    for (const auto [member, value] : nb::borrow<nb::dict>(members)) {
      const Value typed = is_number(value)                   ? Value(real_of(value))
                          : nb::isinstance<nb::bool_>(value) ? Value(nb::cast<bool>(value))
                          : nb::isinstance<nb::list>(value)  ? Value(texts_of(value))
                                                             : Value(text_of(value));
      set_member(parameter_named(parameters, text_of(name)), text_of(member), typed,
                 fmt::format("parameters.{}.{}", text_of(name), text_of(member)));
    }
  }
  return parameters;
}

std::optional<Value> integers_from(nb::handle list, const Key& key) {
  std::vector<int> integers;
  for (const nb::handle item : list) {
    const std::optional<Value> integer = is_number(item) ? number_from(item, key) : std::nullopt;
    if (!integer) return std::nullopt;
    integers.push_back(static_cast<int>(std::get<std::int64_t>(*integer)));
  }
  return integers;
}

Value value_from(nb::handle value, const Key& key) {
  const Type type = key.field.type();
  if (key.automatic && value.equal(nb::str("auto"))) return {};
  if (type == Type::kTextList && nb::isinstance<nb::str>(value)) return std::vector{text_of(value)};
  if (!has_type(value, type)) refuse_type(keyword_of(key.name), value, accepted_values(key));
  if (type == Type::kBoolean) return nb::cast<bool>(value);
  if (type == Type::kParameters) return parameters_from(nb::borrow<nb::dict>(value));
  if (type == Type::kTextList) {
    std::vector<std::string> names;
    for (const nb::handle item : value) {
      // A number could be a column from 0 or an id from 1.
      if (!nb::isinstance<nb::str>(item) && !key.field.holds_numbers())
        refuse_type("an item of " + keyword_of(key.name), item, "a name, such as f1 for the first column");
      names.push_back(text_of(item));
    }
    return names;
  }
  const std::string text = text_of(value);
  if (text.size() > key.max_bytes)
    throw OptionError(key.name, fmt::format("it is over the limit of {} bytes", key.max_bytes));
  const std::optional<Value> accepted = type == Type::kIntegerList ? integers_from(value, key)
                                        : is_number(value)         ? number_from(value, key)
                                                                   : parse_value(key, text);
  if (accepted) return *accepted;
  throw OptionError(key.name, fmt::format("it cannot be {}; give {}", quote(text), accepted_values(key)));
}

[[noreturn]] void refuse_keyword(const std::string& keyword, const std::vector<Key>& keys) {
  // What other packages call them.
  const std::map<std::string, std::string> synonyms{
      {"max_nfev", "evaluations"}, {"maxfev", "evaluations"}, {"maxiter", "generations"},
      {"n_jobs", "threads"},       {"popsize", "population"}, {"rng", "seed"},
      {"random_state", "seed"},    {"time_limit", "seconds"}, {"verbose", "progress"}};
  std::vector<std::string> known(keys.size());
  std::ranges::transform(keys, known.begin(), [](const Key& key) { return keyword_of(key.name); });
  const auto suggestion = synonyms.contains(keyword) ? synonyms.at(keyword) : close_match(keyword, known);
  throw nb::type_error(
      fmt::format("there is no option {} here{}", quote(keyword), did_you_mean(suggestion)).c_str());
}

}  // namespace

void set_keywords(const nb::dict& keywords, const Keys& keys) {
  for (const auto [name, value] : keywords) {
    const std::string keyword = text_of(name);
    const auto key = std::ranges::find_if(keys, [&](const Key& each) { return answers_to(each, keyword); });
    if (key == keys.end()) refuse_keyword(keyword, keys);
    if (const Value typed = value_from(value, *key); !std::holds_alternative<std::monostate>(typed))
      key->field.set(typed);
  }
}

std::string keyword_of(const std::string& option) {
  // `count` alone would say nothing.
  return option == "islands.count" ? "islands" : option.substr(option.find('.') + 1);
}

}  // namespace Atoll::python
