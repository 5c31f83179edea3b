#include "run/tsp_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/tsp_session.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

// The search for a similar name takes time in proportion to the name's length.
constexpr std::size_t kMaxComparedName = 100;

// A name goes before a number, and an exact name before one in another case.
std::optional<int> city_named_by(const Config& config, const std::string& key,
                                 const tsp::Instance& instance) {
  if (!config.has(key)) return std::nullopt;
  const std::string& wanted = config.text(key);
  const std::vector<std::string>& names = instance.names;
  for (const bool any_case : {false, true}) {
    const auto matches = [&](const std::string& name) {
      return any_case ? to_upper(name) == to_upper(wanted) : name == wanted;
    };
    const auto found = std::ranges::find_if(names, matches);
    if (found == names.end()) continue;
    if (std::any_of(found + 1, names.end(), matches)) {
      throw OptionError(key, "several cities have this name; give the number of one");
    }
    return static_cast<int>(found - names.begin());
  }
  const std::int64_t number = parse_integer(wanted).value_or(0);
  if (1 <= number && number <= instance.size) return static_cast<int>(number - 1);
  std::string complaint = fmt::format("there is no such city; give a number from 1 to {}", instance.size);
  if (!names.empty())
    complaint += ", or a name such as " + quote(nearest(wanted.substr(0, kMaxComparedName), names));
  throw OptionError(key, complaint);
}

std::optional<tsp::Norm> norm_for(std::optional<DistanceKind> distance) {
  if (distance == DistanceKind::kManhattan) return tsp::Norm::kManhattan;
  if (distance == DistanceKind::kMaximum) return tsp::Norm::kMaximum;
  return std::nullopt;
}

}  // namespace

tsp::ReadOptions read_options(const TspInput& input) {
  return {.format = input.format.value_or(tsp::TableFormat::kAuto),
          .columns = input.columns.value_or(""),
          .exact = input.distance == DistanceKind::kExact,
          .decimal_mark = input.decimal_mark.value_or('\0'),
          .norm = norm_for(input.distance)};
}

Options with_placeholder_ends(const Config& config, Options options) {
  if (config.has("tsp.end")) options.tsp.end = 0;
  return options;
}

void set_route_ends(const Config& config, const tsp::Instance& instance, TspOptions& options) {
  options.start = city_named_by(config, "tsp.start", instance);
  options.end = city_named_by(config, "tsp.end", instance);
}

tsp::ParseResult read_instance(const Config& config, Observer& observer, int threads) {
  tsp::ReadOptions options = read_options(config.settings().tsp);
  options.threads = threads;
  tsp::ParseResult parsed = tsp::read_instance(config.text("tsp.file"), options);
  for (const std::string& warning : parsed.warnings) observer.warn(warning);
  return parsed;
}

tsp::Route read_route(const Config& config, const tsp::Instance& instance, Options& options) {
  try {
    set_route_ends(config, instance, options.tsp);
    return make_route(instance, options);
  } catch (const OptionError& error) {
    config.reject(error.option(), error.complaint());
  } catch (const InputError& error) {
    throw InputError(config.text("tsp.file"), error.what());
  }
}

}  // namespace Atoll
