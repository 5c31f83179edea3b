// The two ways to fail. Messages name the file, line and value at fault, then the remedy.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace Atoll {

// As in "stops.csv:7".
inline std::string line_of(const std::filesystem::path& file, std::int64_t line) {
  return file.string() + ":" + std::to_string(line);
}

// The user can cure it by changing a command, a config or a file: exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
  InputError(const std::filesystem::path& file, const std::string& message)
      : std::runtime_error(file.string() + ": " + message) {}
  InputError(const std::filesystem::path& file, std::int64_t line, const std::string& message)
      : std::runtime_error(line_of(file, line) + ": " + message) {}
};

// An option that is out of range, or contradicts another option or the data.
class OptionError : public InputError {
 public:
  OptionError(const std::string& option, const std::string& complaint)
      : InputError(option + kSeparator + complaint), name_length_(option.size()) {}

  // As in "ga.population".
  std::string option() const { return {what(), name_length_}; }
  std::string complaint() const { return what() + name_length_ + std::char_traits<char>::length(kSeparator); }

 private:
  static constexpr const char* kSeparator = ": ";

  std::size_t name_length_;
};

// Returns what `work` returns. Its InputErrors are said to come from `origin`, such as a file or a line of
// one.
template <class Work>
auto with_origin(const std::string& origin, const Work& work) {
  try {
    return work();
  } catch (const OptionError& error) {
    throw OptionError(error.option(), origin + ": " + error.complaint());
  } catch (const InputError& error) {
    throw InputError(origin, error.what());
  }
}

// Likewise, but they are the option's fault.
template <class Work>
auto blaming(const std::string& option, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw OptionError(option, error.what());
  }
}

// Something broke while running: exit status 1, as for any other exception.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace Atoll
