// An object of VROOM's input, read key by key. Faults are InputErrors that give the path to the value.
#pragma once

#include <nlohmann/json.hpp>

#include "io/headings.hpp"
#include "io/json.hpp"
#include "vrp/day.hpp"

namespace Atoll::vrp {

// A key whose value is null counts as missing.
class JsonFields {
 public:
  // Refuses any key but the known ones. The object must outlive this.
  JsonFields(const Json& object, std::string path, Keywords known);

  bool has(const char* key) const { return object_.contains(key) && !object_.at(key).is_null(); }
  const Json& at(const char* key) const;
  std::string path_to(std::string_view key) const;
  [[noreturn]] void fail(std::string_view key, const std::string& fault) const;

  // From 0.
  double number(const char* key, double usual) const { return has(key) ? number_in(at(key), key) : usual; }
  double number_in(const Json& value, std::string_view key) const;
  std::uint64_t id(const char* key) const { return id_in(at(key), key); }
  std::uint64_t id_in(const Json& value, std::string_view key) const;
  std::string text(const char* key, const std::string& usual = "") const;
  // Empty if it is missing.
  const Json& list(const char* key) const;
  std::vector<double> numbers(const char* key) const;
  Day::Window window_in(const Json& value, std::string_view key) const;
  std::vector<Day::Window> windows(const char* key) const;
  // The longitude and the latitude.
  std::optional<geo::Point> position(const char* key) const;

  JsonFields child(const char* key, Keywords known) const { return {at(key), path_to(key), known}; }
  std::vector<JsonFields> children(const char* key, Keywords known) const;

 private:
  const Json& object_;
  std::string path_;
};

}  // namespace Atoll::vrp
