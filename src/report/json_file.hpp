// Reading of a run folder's JSON files, with faults put in the user's terms.
#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>

#include "support/errors.hpp"

namespace Atoll {

using Json = nlohmann::ordered_json;

inline constexpr const char* kRemedy = "; repeat the run with --resume to write the file again";

// Returns read(document). Bad syntax, and a field that `read` misses or finds mistyped, are InputErrors.
template <class Read>
auto read_json(const std::string& text, const std::filesystem::path& file, Read read) {
  constexpr int kDeepest = 16;  // the library copies nested values recursively
  const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > kDeepest) throw InputError(file, std::string("it is nested too deeply") + kRemedy);
    return true;
  };
  try {
    return read(Json::parse(text, limit_depth));
  } catch (const Json::exception& error) {
    const std::string fault = error.what();
    throw InputError(file, fault.substr(fault.find(' ') + 1) + kRemedy);
  }
}

}  // namespace Atoll
