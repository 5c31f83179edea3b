#include "support/data_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {

bool DataChecks::accepts(std::string_view check) const {
  return std::ranges::count(accepted, to_upper(check), to_upper) > 0;
}

void DataChecks::refuse(std::string_view check, const std::string& origin,
                        const std::string& complaint) const {
  if (!applies(check)) return;
  const std::string acceptance =
      door == Door::kLibrary ? fmt::format("\"{}\" to options.accept", check) : setting("accept", check);
  throw InputError(fmt::format("{}{}{}. If the data really is so, add {}", origin, origin.empty() ? "" : ": ",
                               complaint, acceptance));
}

std::string DataChecks::key(std::string_view name) const {
  if (door == Door::kKeys) return std::string(name);
  if (door == Door::kLibrary) return fmt::format("options.{}", name);
  std::string own_name(name.substr(name.find('.') + 1));
  if (door == Door::kPython) return own_name;
  std::ranges::replace(own_name, '_', '-');
  return "--" + own_name;
}

std::string DataChecks::setting(std::string_view name, std::string_view value) const {
  if (door == Door::kKeys) return fmt::format("{}={}", name, value);
  if (door == Door::kFlags) return fmt::format("{} {}", key(name), value);
  return fmt::format(fmt::runtime(door == Door::kPython ? "{}=\"{}\"" : "{} to {}"), key(name), value);
}

}  // namespace Atoll
