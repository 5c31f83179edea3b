// JSON as Atoll reads and writes it. Whoever looks inside a value includes nlohmann/json.hpp too.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace Atoll {

using Json = nlohmann::ordered_json;

// Whether a text opens as an object or a nested list does. A title such as "[Depots]" does not.
bool looks_like_json(std::string_view text);

// On one line unless it is indented. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json, int indent = -1);

// Puts U+FFFD in the place of bytes that are not UTF-8, as json_text does.
std::string replace_invalid_utf8(std::string_view text);

// JSON has no NaN and no infinity.
Json finite_or_null(double number);

// Calls work(), and returns what was wrong, if anything: the syntax, a field that it missed or found
// mistyped, or the std::invalid_argument that it threw.
std::optional<std::string> catch_json_fault(const std::function<void()>& work);

// The same for read(document).
std::optional<std::string> read_json(std::string_view text, const std::function<void(const Json&)>& read);

}  // namespace Atoll
