// The one table of config keys. It feeds parsing, validation, --help and the reference page.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace Atoll {

// Paths and choices are strings, and durations are seconds. An unset or automatic key holds nothing.
using Value = std::variant<std::monostate, std::int64_t, double, std::string, std::vector<int>>;

enum class Type { kInteger, kReal, kDuration, kText, kPath, kIntegerList };

enum class Role {
  kAlgorithm,  // shapes the result, so a resume must keep it
  kData,       // names a file: a resume may find it elsewhere, as long as its content is the same
  kStop,       // a resume may change it
  kLocal,      // belongs to this job's machine, and is not stored
};

struct Key {
  std::string name;
  Type type = Type::kInteger;
  // The default as a user would write it. "auto" leaves the value to the run, and "" leaves it unset.
  std::string fallback = {};
  std::string help = {};
  double least = 0;
  double most = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices = {};
  Role role = Role::kAlgorithm;
};

// Keys in the sections `tsp`, `rank` and `custom` belong to that problem, and the rest to all.
const std::vector<Key>& all_keys();
const Key* find_key(std::string_view name);

std::vector<Key> tsp_keys();
std::vector<Key> rank_keys();

// What a key accepts, as in "an integer from 2 to 100".
std::string accepted_values(const Key& key);

// The table for --help, and the reference page in Markdown.
std::string keys_as_text();
std::string keys_as_markdown();

}  // namespace Atoll
