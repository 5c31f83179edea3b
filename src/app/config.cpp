#include "app/config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/toml_reader.hpp"
#include "app/value.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr const char* kCommandLine = "command line";

std::string section_of(const std::string& name) {
  const std::size_t dot = name.find('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

// A key in the wrong section, or in none, is likelier than a misspelling.
std::string suggestion_for(const std::string& name) {
  const auto last_part = [](const std::string& key) { return key.substr(key.rfind('.') + 1); };
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (to_upper(last_part(key.name)) == to_upper(last_part(name))) return key.name;
    names.push_back(key.name);
  }
  return nearest(name.substr(0, 100), names);
}

// Pipes, as from `<(zcat ...)`, have no canonical path.
std::string from_anywhere(const std::filesystem::path& path) {
  std::error_code failed;
  const std::filesystem::path canonical = std::filesystem::canonical(path, failed);
  return failed ? std::filesystem::absolute(path) : canonical;
}

}  // namespace

Config::Config() {
  for (const Key& key : all_keys()) {
    entries_[key.name].value = key.fallback.empty() ? Value() : parse_value(key, key.fallback).value();
  }
}

void Config::read_toml(std::string_view text, const std::filesystem::path& file) {
  for (const TomlEntry& entry : read_toml_entries(text, file)) {
    set(entry.name, entry.value, fmt::format("{}:{}", file.string(), entry.line), file.parent_path());
  }
}

void Config::override_with(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("{}: {} is not a setting; write KEY=VALUE, as in seed=2", kCommandLine,
                                 quote(assignment)));
  }
  std::string_view text = assignment.substr(equals + 1);
  if (text.size() >= 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'')) {
    text = text.substr(1, text.size() - 2);
  }
  set(std::string(trim(assignment.substr(0, equals))), text, kCommandLine, {});
}

void Config::set(const std::string& name, std::string_view text, const std::string& origin,
                 const std::filesystem::path& base) {
  const Key* const key = find_key(name);
  if (key == nullptr) {
    throw InputError(
        fmt::format("{}: unknown key {}; did you mean '{}'?", origin, quote(name), suggestion_for(name)));
  }
  // "none" lifts a stop or a file that the config sets.
  std::optional<Value> value = text == "none" && key->fallback.empty() ? Value() : parse_value(*key, text);
  if (!value) {
    throw InputError(fmt::format("{}: {} cannot be {}; give {}{}", origin, name, quote(text),
                                 accepted_values(*key), key->fallback == "auto" ? ", or auto" : ""));
  }
  if (key->type == Type::kPath && value->index() != 0) value = (base / text).string();
  // Measured as it will be stored, or a run could write a checkpoint that it cannot open.
  if (const auto* const words = std::get_if<std::string>(&*value)) {
    const std::string stored = to_utf8(key->type == Type::kPath ? from_anywhere(*words) : *words);
    if (stored.size() > kLongestText) {
      throw InputError(fmt::format("{}: {} is {}, which in full is over the limit of {} bytes; shorten it",
                                   origin, name, quote(stored), kLongestText));
    }
  }
  entries_[name] = {*value, origin};
}

const Value& Config::required(const std::string& name) const {
  if (!has(name)) {
    throw InputError(fmt::format("{0} is not set; add it to the config or pass {0}=VALUE, where VALUE is {1}",
                                 name, accepted_values(*find_key(name))));
  }
  return entries_.at(name).value;
}

std::vector<std::string> Config::inputs() const {
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (key.type == Type::kPath && key.role != Role::kLocal && has(key.name)) names.push_back(key.name);
  }
  return names;
}

void Config::resolve(const std::string& name, Value value) {
  if (!has(name)) entries_.at(name) = {std::move(value), ""};
}

void Config::reject(const std::string& name, const std::string& complaint) const {
  const auto& [value, origin] = entries_.at(name);
  throw InputError(fmt::format("{}{} = {}: {}", origin.empty() ? "" : origin + ": ", name,
                               format_value(value), complaint));
}

bool Config::applies(const Key& key) const {
  const std::string section = section_of(key.name);
  return section == text("problem") || std::ranges::count(find_key("problem")->choices, section) == 0;
}

void Config::check_problem() const {
  for (const Key& key : all_keys()) {
    if (!applies(key) && given(key.name)) {
      reject(key.name, fmt::format("this key does not apply to problem = {}; remove it", text("problem")));
    }
  }
}

void Config::continue_from(const Config& earlier) {
  for (const Key& key : all_keys()) {
    if (key.role != Role::kAlgorithm) continue;
    const Value& before = earlier.entries_.at(key.name).value;
    if (key.fallback == "auto") resolve(key.name, before);
    if (entries_.at(key.name).value != before) {
      reject(key.name,
             fmt::format("the run being resumed has {}; restore that, or start again with --overwrite",
                         format_value(before)));
    }
  }
}

std::string Config::to_toml() const {
  std::string toml;
  std::string section;
  for (const Key& key : all_keys()) {
    if (key.role == Role::kLocal || !applies(key) || !has(key.name)) continue;
    if (section != section_of(key.name)) toml += fmt::format("\n[{}]\n", section = section_of(key.name));
    const Value value = key.type == Type::kPath ? from_anywhere(path(key.name)) : entries_.at(key.name).value;
    toml += fmt::format("{} = {}\n", key.name.substr(key.name.find('.') + 1), format_value(value));
  }
  return toml;
}

}  // namespace Atoll
