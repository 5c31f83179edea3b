#include "config/parameter_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/cma_es.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

rank::Parameter& find_or_add(std::vector<rank::Parameter>& parameters, const std::string& name) {
  const auto found = std::ranges::find(parameters, name, &rank::Parameter::name);
  if (found != parameters.end()) return *found;
  if (parameters.size() == kMaxCmaDimension)
    throw InputError(fmt::format("a formula may have {} parameters at most", kMaxCmaDimension));
  return parameters.emplace_back(rank::Parameter{name});
}

}  // namespace

std::string parameter_key_of(const std::string& key) {
  return key.starts_with(kParametersKey + ".") ? key.substr(0, key.find('.', kParametersKey.size() + 1)) : "";
}

void set_parameter_member(std::vector<rank::Parameter>& parameters, const std::string& key,
                          std::string_view text) {
  const std::string own_key = parameter_key_of(key);
  const std::string name = own_key.substr(kParametersKey.size() + 1);
  if (key == own_key) {
    throw InputError(fmt::format(
        "the parameter {} needs bounds; write NAME = {{ min = 0, max = 10, start = 1 }}, or on the "
        "command line {}.NAME.min=0 and so on",
        quote(name), kParametersKey));
  }
  rank::Parameter& parameter = find_or_add(parameters, name);
  const std::string member = key.substr(own_key.size() + 1);
  if (member == "log") {
    parameter.log = to_upper(text) == "TRUE";
    if (parameter.log || to_upper(text) == "FALSE") return;
    throw InputError(fmt::format("{} cannot be {}; give true or false", quote(key), quote(text)));
  }
  if (member != "min" && member != "max" && member != "start")
    throw InputError(fmt::format("unknown key {}; a parameter has min, max, start and log", quote(key)));
  const std::optional<double> number = parse_real(text);
  if (!number) throw InputError(fmt::format("{} cannot be {}; give a number", quote(key), quote(text)));
  (member == "min" ? parameter.min : member == "max" ? parameter.max : parameter.start.emplace()) = *number;
}

}  // namespace Atoll
