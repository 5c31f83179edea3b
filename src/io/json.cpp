#include "io/json.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <stdexcept>

#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr int kMaxDepth = 16;  // the library copies nested values recursively

// The library's parser callback could tell, but it makes a list of objects take quadratic time.
bool is_nested_too_deeply(std::string_view text) {
  std::int64_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= kMaxDepth; ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (in_string && letter == '\\') ++at;
    if (!in_string && (letter == '[' || letter == '{')) ++depth;
    if (!in_string && (letter == ']' || letter == '}')) --depth;
  }
  return depth > kMaxDepth;
}

}  // namespace

bool looks_like_json(std::string_view text) {
  text = trim(text);
  const std::string_view inside = text.empty() ? text : trim(text.substr(1));
  if (text.starts_with('{')) return inside.starts_with('"') || inside.starts_with('}');
  return text.starts_with('[') && (inside.starts_with('[') || inside.starts_with('{') || inside == "]");
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string replace_invalid_utf8(std::string_view text) {
  return is_ascii(text) ? std::string(text) : Json::parse(json_text(text)).get<std::string>();
}

Json finite_or_null(double number) { return std::isfinite(number) ? Json(number) : Json(); }

std::optional<std::string> catch_json_fault(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Json::exception& error) {
    const std::string fault = error.what();
    return fault.substr(fault.find(' ') + 1);  // without the library's error code
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

std::optional<std::string> read_json(std::string_view text, const std::function<void(const Json&)>& read) {
  if (is_nested_too_deeply(text)) return "it is nested too deeply";
  return catch_json_fault([&] { read(Json::parse(text)); });
}

}  // namespace Atoll
