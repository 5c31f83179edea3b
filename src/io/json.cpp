#include "io/json.hpp"

#include <nlohmann/json.hpp>

#include <stdexcept>

namespace Atoll {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::optional<std::string> read_json(std::string_view text, const std::function<void(const Json&)>& read) {
  constexpr int kDeepest = 16;  // the library copies nested values recursively
  try {
    read(Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kDeepest) throw std::invalid_argument("it is nested too deeply");
      return true;
    }));
    return std::nullopt;
  } catch (const Json::exception& error) {
    const std::string fault = error.what();
    return fault.substr(fault.find(' ') + 1);  // without the library's error code
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

}  // namespace Atoll
