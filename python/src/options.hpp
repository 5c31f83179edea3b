// Keyword arguments as options. The table of config keys gives their names, types and bounds.
#pragma once

#include <string>
#include <string_view>

#include "api/options.hpp"
#include "python/src/module.hpp"

namespace Atoll::python {

// The values are Python's own types. `problem` is as in a config. Throws TypeError for an unknown keyword or
// a value of the wrong type, and OptionError for one that is out of range.
Options options_from(const nb::dict& keywords, std::string_view problem);

// As in "population" for ga.population.
std::string keyword_of(const std::string& option);

}  // namespace Atoll::python
