// JSON as Atoll reads and writes it. Whoever looks inside a value includes nlohmann/json.hpp too.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace Atoll {

using Json = nlohmann::ordered_json;

// On one line unless it is indented. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json, int indent = -1);

// Calls read(document), and returns what was wrong, if anything: the syntax, a field that `read` missed or
// found mistyped, or the std::invalid_argument that it threw.
std::optional<std::string> read_json(std::string_view text, const std::function<void(const Json&)>& read);

}  // namespace Atoll
