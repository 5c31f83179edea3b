// The two ways to fail. Messages name the file, line and value at fault, then the remedy.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace Atoll {

// The user can cure it by changing a command, a config or a file: exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
  InputError(const std::filesystem::path& file, const std::string& message)
      : std::runtime_error(file.string() + ": " + message) {}
  InputError(const std::filesystem::path& file, std::int64_t line, const std::string& message)
      : std::runtime_error(file.string() + ":" + std::to_string(line) + ": " + message) {}
};

// Something broke while running: exit status 1, as for any other exception.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace Atoll
