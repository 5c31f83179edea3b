// A run's settings: defaults, then a config file, then KEY=VALUE words. Each value remembers where it came
// from, so that an error can point there.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "config/keys.hpp"

namespace Atoll {

// Whatever reads a value throws InputError if it is not acceptable.
class Config {
 public:
  Config();

  // Paths are relative to the file.
  void read_toml(std::string_view text, const std::filesystem::path& file);
  // Paths are relative to the working directory.
  void override_with(std::string_view assignment);
  void override_with(const std::string& name, const std::vector<std::string>& paths);
  // Puts a copy of standard input in its place in a key.
  void replace_standard_input(const std::string& name, const std::filesystem::path& copy);

  Settings settings() const;

  // Gives the automatic keys the values that a run chose for them.
  void resolve(const Options& resolved);

  // Takes the values that the earlier job of a run resolved, and refuses any change to its algorithm.
  void continue_from(const Config& earlier);

  // Every key that has a value and belongs to the run rather than to the machine.
  std::string to_toml() const;

  bool has(const std::string& name) const { return !std::holds_alternative<std::monostate>(value(name)); }
  // The value of a key that holds text, a choice or a path. The user is told if there is none.
  const std::string& text(const std::string& name) const;
  // Tells the user if the key has no value.
  void require(const std::string& name) const;

  struct Input {
    std::string key;
    std::filesystem::path path;
  };
  // The files and folders to read.
  std::vector<Input> inputs() const;

  // Refuses keys of the problems that were not chosen.
  void check_problem() const;

  // Throws InputError: where the key was set, its value, then the complaint.
  [[noreturn]] void reject(const std::string& name, const std::string& complaint) const;

 private:
  struct Entry {
    Value value;
    std::string origin;  // empty unless the user set it
  };

  const Value& value(const std::string& name) const { return entries_.at(name).value; }
  void set(const std::string& name, std::string_view text, const std::string& origin,
           const std::filesystem::path& base);
  void set_parameter(const std::string& name, std::string_view text, const std::string& origin);
  void set_list(const std::string& name, const std::vector<std::string>& items, const std::string& origin,
                const std::filesystem::path& base);

  std::map<std::string, Entry>
      entries_;  // by key; each of a formula's parameters has one too, for its origin
};

}  // namespace Atoll
