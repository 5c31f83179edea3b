// Data that is most likely misread is refused, by a check that has a name. A user whose data really is so
// puts that name in `accept`. docs/reference/data-checks.md lists them. This header is installed, and so
// C++17.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace Atoll {

// How the user gives settings, and so how a remedy is worded: as config keys, as a command's flags, as
// Python's keywords, or as members of Options.
enum class Door { kKeys, kFlags, kPython, kLibrary };

struct DataChecks {
  std::vector<std::string> accepted = {};
  // If not, nothing is refused, and the data is read as it was before there were checks.
  bool enabled = true;
  Door door = Door::kKeys;

  bool accepts(std::string_view check) const;
  bool applies(std::string_view check) const { return enabled && !accepts(check); }

  // Throws InputError if the check applies. The complaint gives the cause and any remedy besides `accept`,
  // and `origin` the file or line, unless it is empty.
  void refuse(std::string_view check, const std::string& origin, const std::string& complaint) const;

  // A config key such as "ga.population", and a setting of it, as the door spells them.
  std::string key(std::string_view name) const;
  std::string setting(std::string_view name, std::string_view value) const;

  // The number by which the user knows a row or a city that counts from 0.
  std::size_t number_of(std::size_t index) const {
    return door == Door::kKeys || door == Door::kFlags ? index + 1 : index;
  }
};

}  // namespace Atoll
