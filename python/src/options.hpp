// Keyword arguments as options. A problem's config keys give their names, types and bounds.
#pragma once

#include <string>

#include "app/config/keys.hpp"
#include "python/src/module.hpp"

namespace Atoll::python {

// Sets the members to which the keys are bound. The values are Python's own types. Throws TypeError for an
// unknown keyword or a value of the wrong type, and OptionError for one that is out of range.
void set_keywords(const nb::dict& keywords, const Keys& keys);

// The keywords are the common options, and those of the problem's keys that are not about files.
template <class Settings>
auto options_from(const nb::dict& keywords, Keys (*keys_of)(Settings&)) {
  Settings settings;
  Keys keys = option_keys(settings.options) + keys_of(settings);
  std::erase_if(keys, [&](const Key& key) { return !key.field.is_part_of(settings.options); });
  set_keywords(keywords, keys);
  settings.options.door = Door::kPython;
  return settings.options;
}

// As in "population" for ga.population.
std::string keyword_of(const std::string& option);

}  // namespace Atoll::python
