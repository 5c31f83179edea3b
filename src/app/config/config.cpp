#include "app/config/config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/config/file_uri.hpp"
#include "app/config/keys.hpp"
#include "app/config/toml.hpp"
#include "app/config/value.hpp"
#include "io/input_file.hpp"
#include "io/json.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr const char* kCommandLine = "command line";
constexpr std::size_t kMaxListBytes = 512 << 10;  // half of what a config may hold

// Only the last parts are compared, since a key is often in the wrong section or in none, and a shared
// section would make any two keys look alike.
std::optional<std::string> suggestion_for(const std::string& name, const std::vector<const Key*>& keys) {
  const auto last_part = [](const std::string& key) { return key.substr(key.rfind('.') + 1); };
  std::vector<std::string> parts(keys.size());
  std::ranges::transform(keys, parts.begin(), last_part, &Key::name);
  std::string dotted = name;
  if (const std::size_t at = name.find_first_of("._"); at != std::string::npos) dotted[at] = '.';
  if (std::ranges::count(keys, dotted, &Key::name) > 0) return dotted;
  const std::optional<std::string> part = close_match(last_part(name), parts);
  std::vector<std::string> names;
  for (const Key* key : keys) {
    if (last_part(key->name) == part) names.push_back(key->name);
  }
  return names.empty() ? std::nullopt : std::optional(close_match(name, names).value_or(names.front()));
}

// Pipes, as from `<(zcat ...)`, have no canonical path.
std::string absolute_path(const std::filesystem::path& path) {
  std::error_code failed;
  const std::filesystem::path canonical = std::filesystem::canonical(path, failed);
  return failed ? std::filesystem::absolute(path) : canonical;
}

bool holds_paths(const Key& key) {
  return key.field.type() == Type::kPath || key.field.type() == Type::kCountOrPath ||
         key.field.type() == Type::kPathList;
}

// Measured as it will be stored, or a run could write a checkpoint that it cannot open.
void check_length(const Key& key, const std::string& text, const std::string& origin) {
  const std::string stored = replace_invalid_utf8(holds_paths(key) ? absolute_path(text) : text);
  if (stored.size() <= key.max_bytes) return;
  throw InputError(fmt::format("{}: {} is {}, which in full is over the limit of {} bytes; shorten it",
                               origin, key.name, quote(stored), key.max_bytes));
}

// Changes a string, or each string of a list.
Value with_each_text(Value value, const std::function<std::string(const std::string&)>& change) {
  if (auto* const text = std::get_if<std::string>(&value)) *text = change(*text);
  if (auto* const list = std::get_if<std::vector<std::string>>(&value))
    std::ranges::transform(*list, list->begin(), change);
  return value;
}

std::string stored_path(const std::string& path) { return encode_path(absolute_path(path)); }

// For messages.
std::string shown(const Value& value) {
  return replace_control_characters(format_toml_value(with_each_text(value, replace_invalid_utf8)), ' ');
}

Value read_value(const Key& key, std::string_view text, const std::string& origin,
                 const std::filesystem::path& base) {
  const std::optional<Value> parsed = parse_value(key, text);
  if (!parsed) {
    throw InputError(fmt::format("{}: {} cannot be {}; give {}{}", origin, key.name, quote(text),
                                 accepted_values(key), key.automatic ? ", or auto" : ""));
  }
  return with_each_text(*parsed, [&](std::string words) {
    if (holds_paths(key) && !is_standard_input(words)) words = base / words;
    check_length(key, words, origin);
    return words;
  });
}

// A list, unless the whole text names a file.
std::vector<std::string> paths_in(std::string_view text, const std::filesystem::path& base) {
  std::error_code too_long;
  if (std::filesystem::exists(base / text, too_long)) return {std::string(text)};
  const std::vector<std::string_view> parts = list_items(text);
  return {parts.begin(), parts.end()};
}

}  // namespace

Config::Config(const Keys& keys) {
  for (const Key& key : keys) entries_[keys_.emplace_back(&key)->name].value = key.field.get();
}

const Key* Config::find_key(const std::string& name) const {
  const auto found = std::ranges::find(keys_, name, &Key::name);
  return found == keys_.end() ? nullptr : *found;
}

const Key& Config::known_key(const std::string& name, const std::string& origin) const {
  if (const Key* const key = find_key(name)) return *key;
  const std::optional<std::string> suggestion = suggestion_for(name, keys_);
  throw InputError(origin, "unknown key " + quote(name) +
                               (suggestion ? did_you_mean(suggestion) : "; the command `keys` lists them"));
}

void Config::read_toml(std::string_view text, const std::filesystem::path& file) {
  for (const TomlEntry& entry : parse_toml(text, file)) {
    const std::string origin = fmt::format("{}:{}", file.string(), entry.line);
    if (entry.items.empty()) {
      set(entry.name, entry.value, origin, file.parent_path());
    } else {
      set_list(entry.name, entry.items, origin, file.parent_path());
    }
  }
}

void Config::override_with(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("{}: {} is not a setting; write KEY=VALUE, as in seed=2", kCommandLine,
                                 quote(assignment)));
  }
  set(std::string(trim(assignment.substr(0, equals))), without_quotes(assignment.substr(equals + 1)),
      kCommandLine, {});
}

void Config::replace_standard_input(const std::string& name, const std::filesystem::path& copy) {
  Entry& entry = entries_.at(name);
  check_length(*find_key(name), copy, entry.origin);
  entry.value = with_each_text(
      entry.value, [&](const std::string& path) { return is_standard_input(path) ? copy.string() : path; });
}

void Config::override_with(const std::string& name, const std::vector<std::string>& paths) {
  set_list(name, paths, kCommandLine, {});
}

void Config::override_with(const Keys& keys) {
  for (const Key& key : keys) entries_[key.name] = {key.field.get(), ""};
}

void Config::set(const std::string& name, std::string_view text, const std::string& origin,
                 const std::filesystem::path& base) {
  if (set_parameter(name, std::string(text), origin)) return;
  const Key& key = known_key(name, origin);
  if (key.field.type() == Type::kPathList) return set_list(name, paths_in(text, base), origin, base);
  entries_[name] = {read_value(key, text, origin, base), origin};
}

bool Config::set_parameter(const std::string& name, const Value& given, const std::string& origin) {
  const auto table = std::ranges::find_if(keys_, [&](const Key* key) {
    return key->field.type() == Type::kParameters && name.starts_with(key->name + '.');
  });
  if (table == keys_.end()) return false;
  const std::string& table_name = (*table)->name;
  const std::string own_key = name.rfind('.') > table_name.size() ? name.substr(0, name.rfind('.')) : name;
  const std::string parameter = own_key.substr(table_name.size() + 1);
  if (name == own_key) {
    throw InputError(origin, fmt::format("the parameter {} needs bounds; write NAME = {{ min = 0, max = 10, "
                                         "start = 1 }}, or on the command line {}.NAME.min=0 and so on",
                                         quote(parameter), table_name));
  }
  if (!has(table_name)) entries_[table_name] = {std::vector<Parameter>(), origin};
  with_origin(origin, [&] {
    auto& parameters = std::get<std::vector<Parameter>>(entries_[table_name].value);
    set_member(parameter_named(parameters, parameter), name.substr(own_key.size() + 1), given, name);
  });
  entries_[own_key].origin = origin;
  return true;
}

void Config::set_list(const std::string& name, const std::vector<std::string>& items,
                      const std::string& origin, const std::filesystem::path& base) {
  if (set_parameter(name, items, origin)) return;
  const Key& key = known_key(name, origin);
  if (key.field.type() != Type::kPathList && key.field.type() != Type::kTextList) {
    throw InputError(
        fmt::format("{}: {} cannot be this list; give {}", origin, quote(name), accepted_values(key)));
  }
  std::vector<std::string> list;
  std::size_t stored_bytes = 0;
  for (const std::string& text : items) {
    const Value item = holds_paths(key) ? read_value(key, text, origin, base) : Value(text);
    if (!std::holds_alternative<std::string>(item)) continue;
    list.push_back(std::get<std::string>(item));
    stored_bytes += format_toml_value(holds_paths(key) ? stored_path(list.back()) : list.back()).size();
  }
  if (stored_bytes > kMaxListBytes) {
    throw InputError(fmt::format(
        fmt::runtime(holds_paths(key)
                         ? "{}: the paths of {} take over {} KiB in full; name their folder instead"
                         : "{}: the names in {} take over {} KiB; give ids instead"),
        origin, name, kMaxListBytes >> 10));
  }
  entries_[name] = {list.empty() ? Value() : Value(list), origin, base};
}

void Config::keep_only(const Keys& keys, const std::string& complaint) {
  const auto is_other = [&](const Key* key) { return std::ranges::count(keys, key->name, &Key::name) == 0; };
  for (const Key* key : keys_) {
    if (is_other(key) && is_set(key->name)) reject(key->name, complaint);
  }
  std::erase_if(keys_, is_other);
}

void Config::fill(const Keys& keys) const {
  for (const Key& key : keys) {
    if (has(key.name)) key.field.set(value(key.name));
  }
}

void Config::resolve(const Keys& keys) {
  for (const Key& key : keys) {
    if (key.automatic && !has(key.name)) entries_[key.name] = {key.field.get(), ""};
  }
}

void Config::continue_from(const Config& earlier) {
  for (const Key* key : keys_) {
    if (key->role != Role::kAlgorithm) continue;
    const Value& before = earlier.value(key->name);
    if (key->automatic && !has(key->name)) entries_[key->name] = {before, ""};
    if (value(key->name) != before) {
      reject(key->name,
             fmt::format("the run being resumed has {}; restore that, or start again with --overwrite",
                         shown(before)));
    }
  }
}

std::string Config::to_toml() const {
  std::vector<std::pair<std::string, Value>> stored;
  for (const Key* key : keys_) {
    if (key->role == Role::kLocal || !has(key->name)) continue;
    stored.emplace_back(key->name,
                        holds_paths(*key) ? with_each_text(value(key->name), stored_path) : value(key->name));
  }
  return format_toml(stored);
}

const std::string& Config::text(const std::string& name) const {
  require(name);
  return std::get<std::string>(value(name));
}

std::vector<std::filesystem::path> Config::paths(const std::string& name) const {
  require(name);
  const auto& list = std::get<std::vector<std::string>>(value(name));
  return {list.begin(), list.end()};
}

void Config::require(const std::string& name) const {
  if (has(name)) return;
  throw InputError(fmt::format("{0} is not set; add it to the config or pass {0}=VALUE, where VALUE is {1}",
                               name, accepted_values(*find_key(name))));
}

std::vector<Config::Input> Config::inputs() const {
  std::vector<Input> found;
  for (const Key* key : keys_) {
    if (!holds_paths(*key) || key->role == Role::kLocal || !key->is_input) continue;
    with_each_text(value(key->name), [&](const std::string& path) {
      return found.emplace_back(Input{key->name, path}).path;
    });
  }
  return found;
}

void Config::reject(const std::string& name, const std::string& complaint) const {
  const std::string origin = entries_.contains(name) ? entries_.at(name).origin : "";
  const Key* const key = find_key(name);
  const std::string setting =
      key != nullptr && key->shows_value
          ? fmt::format("{} = {}", name, !has(name) && key->automatic ? "auto" : shown(value(name)))
          : name;
  throw InputError(fmt::format("{}{}: {}", origin.empty() ? "" : origin + ": ", setting, complaint));
}

}  // namespace Atoll
