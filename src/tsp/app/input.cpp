#include "tsp/app/input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"
#include "tsp/checks.hpp"

namespace Atoll::tsp {
namespace {

// A name goes before a number, and an exact name before one in another case.
std::optional<int> city_named_by(const char* key, const std::optional<std::string>& text,
                                 const Instance& instance) {
  if (!text) return std::nullopt;
  const std::string& wanted = *text;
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
    complaint += ", or a name such as " + quote(close_match(wanted, names).value_or(names.front()));
  throw OptionError(key, complaint);
}

std::optional<Norm> norm_for(std::optional<DistanceKind> distance) {
  if (distance == DistanceKind::kManhattan) return Norm::kManhattan;
  if (distance == DistanceKind::kMaximum) return Norm::kMaximum;
  return std::nullopt;
}

TableFormat table_format(std::optional<FileFormat> format) {
  if (!format) return TableFormat::kAuto;
  if (format == FileFormat::kPlane) return TableFormat::kPlane;
  if (format == FileFormat::kMatrix) return TableFormat::kMatrix;
  return format == FileFormat::kPairs ? TableFormat::kPairs : TableFormat::kGlobe;
}

}  // namespace

ReadOptions read_options(const Settings& settings, const std::string& encoding) {
  return {.format = table_format(settings.format),
          .columns = settings.columns.value_or(""),
          .exact = settings.distance == DistanceKind::kExact,
          .decimal_mark = settings.decimal_mark.value_or('\0'),
          .norm = norm_for(settings.distance),
          .encoding = encoding,
          .section = "tsp",
          .longitude_first = settings.format == FileFormat::kLongitudeFirst,
          .checks = settings.options.data_checks()};
}

Options with_placeholder_ends(const Settings& settings) {
  Options options = settings.options;
  if (settings.end) options.tsp.end = 0;
  return options;
}

void set_route_ends(const Settings& settings, const Instance& instance, TspOptions& options) {
  options.start = city_named_by("tsp.start", settings.start, instance);
  options.end = city_named_by("tsp.end", settings.end, instance);
}

ParseResult read_instance(const Settings& settings, const Config& config, const Placement* placement) {
  ReadOptions options = read_options(settings, config.encoding());
  if (placement != nullptr) {
    options.threads = placement->threads;
    options.memory = placement->host_memory;
  }
  return read_instance(config.text("tsp.file"), options);
}

TourSpec read_spec(Settings& settings, const Instance& instance) {
  set_route_ends(settings, instance, settings.options.tsp);
  try {
    return checked_spec(instance, settings.options);
  } catch (const OptionError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(settings.file.value_or(""), error.what());
  }
}

}  // namespace Atoll::tsp
