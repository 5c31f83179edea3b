// A key's value from text, or from a number.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/config/keys.hpp"

namespace Atoll {

// Reads a value as it is written on the command line; for a list of paths, one of them. `auto` unsets an
// automatic key, and `none` any other key without a default. Returns nothing when the key does not accept the
// text.
std::optional<Value> parse_value(const Key& key, std::string_view text);

// A number for a key of integers, reals or seconds. Returns nothing when the key does not accept it.
std::optional<Value> number_value(const Key& key, double number);
std::optional<Value> integer_value(const Key& key, std::int64_t integer);

// As true, false or a number if it is one, and otherwise as text.
Value parse_scalar(std::string_view text);

// For messages.
std::string quote_value(const Value& value);

std::string_view without_quotes(std::string_view text);

// They are separated by commas, and may be written as a TOML list.
std::vector<std::string_view> list_items(std::string_view text);

// For the keys of a table of parameters, which are the user's own: TABLE.NAME.min, .max and so on. The
// parameter is appended if it is new. Throws InputError if there would be too many.
Parameter& parameter_named(std::vector<Parameter>& parameters, const std::string& name);

// The value is typed, or is text as on the command line, or a list of such texts. `key` is for messages.
// Throws InputError.
void set_member(Parameter& parameter, const std::string& member, const Value& value, const std::string& key);

}  // namespace Atoll
