#include "config/config.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/file_uri.hpp"
#include "config/key_help.hpp"
#include "config/parameter_table.hpp"
#include "config/toml.hpp"
#include "config/value.hpp"
#include "io/input_file.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr const char* kCommandLine = "command line";
constexpr std::size_t kMaxListBytes = 512 << 10;  // half of what a config may hold
// The search for a similar key takes time in proportion to the name's length.
constexpr std::size_t kMaxComparedBytes = 100;

// A key in the wrong section, or in none, is likelier than a misspelling.
std::string suggestion_for(const std::string& name) {
  const auto last_part = [](const std::string& key) { return key.substr(key.rfind('.') + 1); };
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (to_upper(last_part(key.name)) == to_upper(last_part(name))) return key.name;
    names.push_back(key.name);
  }
  return nearest(name.substr(0, kMaxComparedBytes), names);
}

// Pipes, as from `<(zcat ...)`, have no canonical path.
std::string absolute_path(const std::filesystem::path& path) {
  std::error_code failed;
  const std::filesystem::path canonical = std::filesystem::canonical(path, failed);
  return failed ? std::filesystem::absolute(path) : canonical;
}

bool holds_paths(const Key& key) {
  return key.field.type() == Type::kPath || key.field.type() == Type::kPathList;
}

// Measured as it will be stored, or a run could write a checkpoint that it cannot open.
void check_length(const Key& key, const std::string& text, const std::string& origin) {
  const std::string stored = to_utf8(holds_paths(key) ? absolute_path(text) : text);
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
std::string shown(const Value& value) { return format_toml_value(with_each_text(value, to_utf8)); }

const Key& known_key(const std::string& name, const std::string& origin) {
  if (const Key* const key = find_key(name)) return *key;
  throw InputError(
      fmt::format("{}: unknown key {}; did you mean '{}'?", origin, quote(name), suggestion_for(name)));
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

Config::Config() {
  for (const Key& key : all_keys()) entries_[key.name].value = key.field.get();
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

void Config::set(const std::string& name, std::string_view text, const std::string& origin,
                 const std::filesystem::path& base) {
  if (!parameter_key_of(name).empty()) return set_parameter(name, text, origin);
  const Key& key = known_key(name, origin);
  if (key.field.type() == Type::kPathList) return set_list(name, paths_in(text, base), origin, base);
  entries_[name] = {read_value(key, text, origin, base), origin};
}

void Config::set_parameter(const std::string& name, std::string_view text, const std::string& origin) {
  Entry& table = entries_.at(kParametersKey);
  if (!has(kParametersKey)) table = {std::vector<rank::Parameter>(), origin};
  try {
    set_parameter_member(std::get<std::vector<rank::Parameter>>(table.value), name, text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin, error.what()));
  }
  entries_[parameter_key_of(name)].origin = origin;
}

void Config::set_list(const std::string& name, const std::vector<std::string>& items,
                      const std::string& origin, const std::filesystem::path& base) {
  if (!parameter_key_of(name).empty()) return set_parameter(name, "a list", origin);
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
  entries_[name] = {list.empty() ? Value() : Value(list), origin};
}

Settings Config::settings() const {
  Settings settings;
  for (const Key& key : keys_of(settings)) {
    if (has(key.name)) key.field.set(value(key.name));
  }
  return settings;
}

void Config::resolve(const Options& resolved) {
  Settings settings;
  settings.options = resolved;
  for (const Key& key : keys_of(settings)) {
    if (key.automatic && !has(key.name)) entries_[key.name] = {key.field.get(), ""};
  }
}

void Config::continue_from(const Config& earlier) {
  for (const Key& key : all_keys()) {
    if (key.role != Role::kAlgorithm) continue;
    const Value& before = earlier.value(key.name);
    if (key.automatic && !has(key.name)) entries_[key.name] = {before, ""};
    if (value(key.name) != before) {
      reject(key.name,
             fmt::format("the run being resumed has {}; restore that, or start again with --overwrite",
                         shown(before)));
    }
  }
}

std::string Config::to_toml() const {
  std::vector<std::pair<std::string, Value>> stored;
  for (const Key& key : all_keys()) {
    if (key.role == Role::kLocal || !applies(key, text("problem")) || !has(key.name)) continue;
    stored.emplace_back(key.name,
                        holds_paths(key) ? with_each_text(value(key.name), stored_path) : value(key.name));
  }
  return format_toml(stored);
}

const std::string& Config::text(const std::string& name) const {
  require(name);
  return std::get<std::string>(value(name));
}

void Config::require(const std::string& name) const {
  if (has(name)) return;
  throw InputError(fmt::format("{0} is not set; add it to the config or pass {0}=VALUE, where VALUE is {1}",
                               name, accepted_values(*find_key(name))));
}

std::vector<Config::Input> Config::inputs() const {
  std::vector<Input> found;
  for (const Key& key : all_keys()) {
    if (!holds_paths(key) || key.role == Role::kLocal) continue;
    with_each_text(value(key.name), [&](const std::string& path) {
      return found.emplace_back(Input{key.name, path}).path;
    });
  }
  return found;
}

void Config::check_problem() const {
  for (const Key& key : all_keys()) {
    if (!applies(key, text("problem")) && has(key.name) && !entries_.at(key.name).origin.empty()) {
      reject(key.name, fmt::format("this key does not apply to problem = {}; remove it", text("problem")));
    }
  }
}

void Config::reject(const std::string& name, const std::string& complaint) const {
  const std::string& origin = entries_.at(name).origin;
  // A formula is long, and its complaint quotes the place.
  const bool shows_value = name != "rank.formula" && !name.starts_with(kParametersKey);
  const std::string setting =
      shows_value ? fmt::format("{} = {}", name,
                                !has(name) && find_key(name)->automatic ? "auto" : shown(value(name)))
                  : name;
  throw InputError(fmt::format("{}{}: {}", origin.empty() ? "" : origin + ": ", setting, complaint));
}

}  // namespace Atoll
