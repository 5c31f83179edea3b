// The one table of config keys. It ties each key to a member of Settings, and feeds parsing, --help and the
// reference page. Defaults and bounds are the API's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/bounds.hpp"
#include "config/field.hpp"
#include "config/settings.hpp"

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
  const char* shared_with = "";  // a problem that takes the key besides that of its section
  std::string help;
};

// The table, with its fields bound to these settings. Keys in a section named after a problem belong to that
// problem, and the rest to all. A batch takes the `tsp` keys too.
std::vector<Key> keys_of(Settings& settings);
std::vector<Key> tsp_keys(Settings& settings);
std::vector<Key> batch_keys(Settings& settings);
std::vector<Key> rank_keys(Settings& settings);
std::vector<Key> fusion_keys(Settings& settings);

// The table bound to the default settings, whose fields are only to be read.
const std::vector<Key>& all_keys();
const Key* find_key(std::string_view name);

// `problem` is a value of that key.
bool applies(const Key& key, std::string_view problem);

}  // namespace Atoll
