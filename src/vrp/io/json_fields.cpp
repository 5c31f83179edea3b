#include "vrp/io/json_fields.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "vrp/checks.hpp"

namespace Atoll::vrp {

JsonFields::JsonFields(const Json& object, std::string path, Keywords known)
    : object_(object), path_(std::move(path)) {
  if (!object.is_object())
    throw InputError(fmt::format("{} is no object", path_.empty() ? "the input" : path_));
  for (const auto& item : object.items()) {
    if (std::ranges::count(known, item.key()) == 0 && !item.value().is_null())
      throw InputError(
          fmt::format("Atoll does not honour the key {}; remove it", quote(path_to(item.key()))));
  }
}

const Json& JsonFields::at(const char* key) const {
  if (!has(key)) fail(key, "is missing");
  return object_.at(key);
}

std::string JsonFields::path_to(std::string_view key) const {
  return fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key);
}

void JsonFields::fail(std::string_view key, const std::string& fault) const {
  throw InputError(replace_control_characters(path_to(key), ' ') + ' ' + fault);
}

double JsonFields::number_in(const Json& value, std::string_view key) const {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > kLargestNumber)
    fail(key, fmt::format("has {}; give a number from 0 to {:g}", quote(json_text(value)), kLargestNumber));
  return number;
}

std::uint64_t JsonFields::id_in(const Json& value, std::string_view key) const {
  // Data frames write whole numbers as reals.
  const double real = value.is_number_float() ? value.get<double>() : -1;
  if (0 <= real && real <= kLargestNumber && real == std::trunc(real))
    return static_cast<std::uint64_t>(real);
  if (!value.is_number_unsigned())
    fail(key, fmt::format("has {}; give a whole number from 0", quote(json_text(value))));
  return value.get<std::uint64_t>();
}

std::string JsonFields::text(const char* key, const std::string& usual) const {
  if (has(key) && !at(key).is_string()) fail(key, "is no string");
  return has(key) ? at(key).get<std::string>() : usual;
}

const Json& JsonFields::list(const char* key) const {
  static const Json none = Json::array();
  if (has(key) && !at(key).is_array()) fail(key, "is no list");
  return has(key) ? at(key) : none;
}

std::vector<double> JsonFields::numbers(const char* key) const {
  std::vector<double> found;
  for (const Json& value : list(key)) found.push_back(number_in(value, key));
  return found;
}

Day::Window JsonFields::window_in(const Json& value, std::string_view key) const {
  if (!value.is_array() || value.size() != 2 || !value[1].is_number() || value[1] < value[0])
    fail(key, fmt::format("has {}; give a window as [start, end]", quote(json_text(value))));
  return {number_in(value[0], key), value[1].get<double>()};
}

std::vector<Day::Window> JsonFields::windows(const char* key) const {
  std::vector<Day::Window> found;
  for (const Json& value : list(key)) found.push_back(window_in(value, key));
  if (has(key) && found.empty()) fail(key, "is empty; give a window, or remove the key");
  return found;
}

std::optional<geo::Point> JsonFields::position(const char* key) const {
  if (!has(key)) return std::nullopt;
  const Json& pair = list(key);
  if (pair.size() != 2 || !pair[0].is_number() || !pair[1].is_number())
    fail(key, "is not [longitude, latitude]");
  return geo::Point{pair[0].get<double>(), pair[1].get<double>()};
}

std::vector<JsonFields> JsonFields::children(const char* key, Keywords known) const {
  std::vector<JsonFields> found;
  for (const Json& item : list(key))
    found.emplace_back(item, fmt::format("{}[{}]", path_to(key), found.size()), known);
  return found;
}

}  // namespace Atoll::vrp
