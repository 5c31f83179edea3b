#include "app/tsp_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

// A name goes before a number, and an exact name before one in another case.
int city_at(const Config& config, const std::string& key, const tsp::Instance& instance) {
  if (!config.has(key)) return tsp::kNoCity;
  const std::string& wanted = config.text(key);
  const std::vector<std::string>& names = instance.names;
  for (const bool any_case : {false, true}) {
    const auto matches = [&](const std::string& name) {
      return any_case ? to_upper(name) == to_upper(wanted) : name == wanted;
    };
    const auto found = std::ranges::find_if(names, matches);
    if (found == names.end()) continue;
    if (std::any_of(found + 1, names.end(), matches))
      config.reject(key, "several cities have this name; give the number of one");
    return static_cast<int>(found - names.begin());
  }
  const std::int64_t number = parse_integer(wanted).value_or(0);
  if (number < 1 || number > instance.size) {
    config.reject(
        key, fmt::format(
                 "there is no such city; give a number from 1 to {}{}", instance.size,
                 names.empty() ? "" : ", or a name such as " + quote(nearest(wanted.substr(0, 100), names))));
  }
  return static_cast<int>(number - 1);
}

}  // namespace

tsp::ParseResult read_instance(const Config& config, Console& console) {
  using enum tsp::TableFormat;
  const std::optional<std::string> format = config.find<std::string>("tsp.format");
  const std::optional<std::string> decimal = config.find<std::string>("tsp.decimal");
  tsp::ParseResult reading =
      tsp::read_instance(config.path("tsp.file"),
                         {!format              ? kAuto
                          : format == "xy"     ? kPlane
                          : format == "latlon" ? kGlobe
                                               : kMatrix,
                          config.find<std::string>("tsp.columns").value_or(""), config.has("tsp.distance"),
                          !decimal             ? '\0'
                          : decimal == "comma" ? ','
                                               : '.'});
  for (const std::string& warning : reading.warnings) console.warn(warning);
  return reading;
}

bool is_route_open(const Config& config) {
  const bool open = config.text("tsp.route") == "open";
  if (!open && config.has("tsp.end"))
    config.reject("tsp.end", "a closed route ends where it starts; add tsp.route=open");
  return open;
}

tsp::Route route_of(const Config& config, const tsp::Instance& instance) {
  const bool open = is_route_open(config);
  const int start = city_at(config, "tsp.start", instance);
  const int end = city_at(config, "tsp.end", instance);
  if (end != tsp::kNoCity && end == start && instance.size > 1) {
    config.reject("tsp.end", "this is also the start; for a round trip, set tsp.route=closed");
  }
  try {
    return tsp::Route(instance, open, start, end);
  } catch (const InputError& error) {
    throw InputError(config.path("tsp.file"), error.what());
  }
}

}  // namespace Atoll
