// Config keys. Each is bound to a member of some settings, whose default it takes. One table of them feeds
// parsing, --help and the reference page.
#pragma once

#include <string>
#include <vector>

#include "app/config/field.hpp"
#include "engine/checks.hpp"

namespace Atoll {

// What a resume may change, and whether the key is stored with the run.
enum class Role {
  kAlgorithm,   // shapes the result, so a resume must keep it
  kData,        // names a file: a resume may find it elsewhere, as long as its content is the same
  kChangeable,  // a resume may change it
  kLocal,       // belongs to this job's machine, and is not stored
};

struct Key {
  std::string name;
  Field field;
  Bounds bounds = bounds::kNonNegative;
  bool automatic = false;  // whether the run chooses a value when the key is unset
  Role role = Role::kAlgorithm;
  // Of a text, in UTF-8. Short enough that, however it is escaped, a stored config can be read again.
  std::size_t max_bytes = 1024;
  bool shows_value = true;  // in messages
  bool is_input = true;     // of a path: whether the run reads it
  std::string help;

  // Empty for a key of none.
  std::string section() const {
    return name.substr(0, name.find('.') == std::string::npos ? 0 : name.find('.'));
  }
};

// A key that names the files whose content shapes the result.
template <class Paths>
Key data_key(std::string name, Paths& member, std::string help) {
  return {.name = std::move(name), .field = Field(member), .role = Role::kData, .help = std::move(help)};
}

using Keys = std::vector<Key>;

inline Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

Keys option_keys(CommonOptions& options);

// What the keys of a job itself hold. The job reads them by name.
struct JobSettings {
  std::optional<std::string> problem;
  std::optional<std::filesystem::path> output;
  std::optional<std::string> encoding;
  double checkpoint_seconds = 300;
  std::vector<std::filesystem::path> batch_input;
};

// With the options' keys, these are common to all problems.
Keys job_keys(JobSettings& settings, const std::vector<std::string>& problems);
Key batch_input_key(JobSettings& settings);

// As in "an integer from 2 to 100".
std::string accepted_values(const Key& key);

// The table for --help, and the reference page in Markdown.
std::string keys_as_text(const Keys& keys);
std::string keys_as_markdown(const Keys& keys);

}  // namespace Atoll
