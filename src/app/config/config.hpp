// A run's settings: defaults, then a config file, then KEY=VALUE words. Each value remembers where it came
// from, so that an error can point there.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/config/keys.hpp"
#include "io/encoding.hpp"

namespace Atoll {

// Whatever reads a value throws InputError if it is not acceptable.
class Config {
 public:
  // The keys are bound to their defaults, and must outlive the config.
  explicit Config(const Keys& keys);

  // Paths are relative to the file.
  void read_toml(std::string_view text, const std::filesystem::path& file);
  // Paths are relative to the working directory.
  void override_with(std::string_view assignment);
  void override_with(const std::string& name, const std::vector<std::string>& paths);
  // Takes the values of the members to which these keys are bound.
  void override_with(const Keys& keys);
  // Puts a copy of standard input in its place in a key.
  void replace_standard_input(const std::string& name, const std::filesystem::path& copy);

  // Drops all other keys, and refuses those that the user has set with the complaint.
  void keep_only(const Keys& keys, const std::string& complaint);

  // Sets the members to which these keys are bound.
  void fill(const Keys& keys) const;

  // Gives the automatic keys among these the values that a run has chosen for their members.
  void resolve(const Keys& keys);

  // Takes the values that the earlier job of a run resolved, and refuses any change to its algorithm.
  void continue_from(const Config& earlier);

  // Every key that has a value and belongs to the run rather than to the machine.
  std::string to_toml() const;

  bool has(const std::string& name) const {
    return entries_.contains(name) && !std::holds_alternative<std::monostate>(value(name));
  }
  // Whether it has a value from the user.
  bool is_set(const std::string& name) const { return has(name) && !entries_.at(name).origin.empty(); }
  // The value of a key that holds text, a choice or a path. The user is told if there is none.
  const std::string& text(const std::string& name) const;
  std::vector<std::filesystem::path> paths(const std::string& name) const;
  // The folder of the config that set a list. Empty for the working directory.
  const std::filesystem::path& folder_of(const std::string& name) const { return entries_.at(name).folder; }
  double number(const std::string& name) const { return std::get<double>(value(name)); }
  // Of the data's text.
  std::string encoding() const { return has("encoding") ? text("encoding") : kDefaultEncoding; }

  // Tells the user if the key has no value.
  void require(const std::string& name) const;

  struct Input {
    std::string key;
    std::filesystem::path path;
  };
  // The files and folders to read.
  std::vector<Input> inputs() const;

  // Returns what `work` returns, and restates its OptionErrors by reject().
  template <class Work>
  auto explaining(const Work& work) const {
    try {
      return work();
    } catch (const OptionError& error) {
      reject(error.option(), error.complaint());
    }
  }

  // Throws InputError: where the key was set, its value, then the complaint.
  [[noreturn]] void reject(const std::string& name, const std::string& complaint) const;

 private:
  struct Entry {
    Value value;
    std::string origin;                 // empty unless the user set it
    std::filesystem::path folder = {};  // of the file that set a list
  };

  const Value& value(const std::string& name) const { return entries_.at(name).value; }
  void set(const std::string& name, std::string_view text, const std::string& origin,
           const std::filesystem::path& base);
  // Returns false unless the name lies in a table of parameters.
  bool set_parameter(const std::string& name, const Value& given, const std::string& origin);
  const Key* find_key(const std::string& name) const;
  const Key& known_key(const std::string& name, const std::string& origin) const;
  void set_list(const std::string& name, const std::vector<std::string>& items, const std::string& origin,
                const std::filesystem::path& base);

  std::vector<const Key*> keys_;
  std::map<std::string, Entry> entries_;  // by key; each parameter has one too, for its origin
};

}  // namespace Atoll
