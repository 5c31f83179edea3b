// A run's settings: defaults, then a config file, then KEY=VALUE words. Each value remembers where it came
// from, so that a complaint can point there.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "app/keys.hpp"

namespace Atoll {

// Whatever reads a value throws InputError if it is not acceptable.
class Config {
 public:
  Config();

  // Paths are relative to the file.
  void read_toml(std::string_view text, const std::filesystem::path& file);
  // Paths are relative to the working directory.
  void override_with(std::string_view assignment);

  // Whether the user chose the value, as opposed to a default or the run.
  bool given(const std::string& name) const { return !entries_.at(name).origin.empty() && has(name); }
  bool has(const std::string& name) const { return entries_.at(name).value.index() != 0; }

  // These need a value: the user is told when there is none.
  std::int64_t integer(const std::string& name) const { return std::get<std::int64_t>(required(name)); }
  int count(const std::string& name) const { return static_cast<int>(integer(name)); }
  double real(const std::string& name) const { return std::get<double>(required(name)); }
  const std::string& text(const std::string& name) const { return std::get<std::string>(required(name)); }
  std::filesystem::path path(const std::string& name) const { return text(name); }

  template <class T>
  std::optional<T> find(const std::string& name) const {
    return has(name) ? std::optional(std::get<T>(required(name))) : std::nullopt;
  }

  // The keys that name a file to read.
  std::vector<std::string> inputs() const;

  // Settles an automatic key. One that has a value keeps it.
  void resolve(const std::string& name, Value value);

  // Throws InputError: where the key was set, its value, then the complaint.
  [[noreturn]] void reject(const std::string& name, const std::string& complaint) const;

  // Refuses keys of the problem that was not chosen.
  void check_problem() const;

  // Takes the values that the earlier job of a run resolved, and refuses any change to its algorithm.
  void continue_from(const Config& earlier);

  // Every key that has a value and belongs to the run rather than to the machine.
  std::string to_toml() const;

 private:
  struct Entry {
    Value value;
    std::string origin;  // empty for defaults
  };

  void set(const std::string& name, std::string_view text, const std::string& origin,
           const std::filesystem::path& base);
  const Value& required(const std::string& name) const;
  bool applies(const Key& key) const;

  std::map<std::string, Entry> entries_;
};

}  // namespace Atoll
