
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/config/keys.hpp"
#include "app/config/toml.hpp"

namespace Atoll {
namespace {

// As a user would write it on the command line. Empty for a key that is unset by default.
std::string default_of(const Key& key) {
  const Value value = key.field.get();
  if (std::holds_alternative<std::monostate>(value)) return key.automatic ? "auto" : "";
  const auto* const text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : format_toml_value(value);
}

}  // namespace

std::string accepted_values(const Key& key) {
  switch (key.field.type()) {
    case Type::kBoolean:
      return "true or false";
    case Type::kInteger:
      return "an integer" + describe(key.bounds);
    case Type::kReal:
      return "a number" + describe(key.bounds);
    case Type::kDuration:
      return "seconds or HH:MM:SS";
    case Type::kPath:
      return "a path";
    case Type::kCountOrPath:
      return "an integer" + describe(key.bounds) + ", or a path";
    case Type::kPathList:
      return "a path or a list of paths";
    case Type::kIntegerList:
      return "a list of integers" + describe(key.bounds);
    case Type::kTextList:
      return key.field.holds_numbers() ? "a list of numbers" : "a list of texts";
    case Type::kParameters:
      return "a table of NAME = { min = 0, max = 10 }";
    case Type::kText:
      break;
  }
  const std::vector<std::string>& choices = key.field.choices();
  return choices.empty() ? "text" : fmt::format("one of {}", fmt::join(choices, ", "));
}

std::string keys_as_text(const Keys& keys) {
  std::string text;
  for (const Key& key : keys) {
    const std::string usual = default_of(key);
    text += fmt::format("  {:<22}{}{}\n{:24}{}\n", key.name, accepted_values(key),
                        usual.empty() ? "" : "; default " + usual, "", key.help);
  }
  std::erase(text, '`');
  return text;
}

std::string keys_as_markdown(const Keys& keys) {
  std::string text =
      "# Config keys\n\n`atoll keys --markdown` writes this page. "
      "[configuration.md](configuration.md) says how keys are set.\n\n"
      "| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |\n";
  for (const Key& key : keys) {
    text +=
        fmt::format("| `{}` | {} | {} | {} |\n", key.name, accepted_values(key), default_of(key), key.help);
  }
  return text;
}

}  // namespace Atoll
