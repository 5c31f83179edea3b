// Reading of a run folder's JSON files, with faults put in the user's terms.
#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <type_traits>

#include "io/json.hpp"
#include "support/errors.hpp"

namespace Atoll {

inline constexpr const char* kRemedy = "; repeat the run with --resume to write the file again";

// Returns read(document). Bad syntax, and a field that `read` misses or finds mistyped, are InputErrors.
template <class Read>
auto read_run_json(const std::string& text, const std::filesystem::path& file, Read read) {
  std::invoke_result_t<Read, const Json&> value;
  if (const auto fault = read_json(text, [&](const Json& json) { value = read(json); }))
    throw InputError(file, *fault + kRemedy);
  return value;
}

}  // namespace Atoll
