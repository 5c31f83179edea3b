// JSON as places: GeoJSON points, or a grid of numbers anywhere in the document.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <set>

#include "geo/io/formats.hpp"
#include "geo/io/json_grids.hpp"
#include "io/headings.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

// The `columns` key chooses among several. Without it, those that lie deeper than another are taken for
// details.
JsonGrid choose_grid(const Json& json, const std::filesystem::path& file, const ReadOptions& options) {
  std::vector<JsonGrid> grids = find_grids(json);
  if (grids.empty()) {
    throw InputError(file,
                     "this JSON holds no points or distances; give GeoJSON points, a list of lists of "
                     "numbers, or an object with one, such as OSRM's table");
  }
  if (json.is_array() && grids.front().field.empty()) return grids.front();
  const auto depth_of = [](const JsonGrid& grid) { return grid.path.size(); };
  const std::size_t least_depth = depth_of(std::ranges::min(grids, {}, depth_of));
  std::vector<JsonGrid> chosen = grids;
  std::erase_if(chosen, [&](const JsonGrid& grid) {
    return options.columns.empty() ? depth_of(grid) > least_depth : !grid.answers_to(options.columns);
  });
  const auto exact = std::ranges::find(chosen, options.columns, &JsonGrid::name);
  if (exact != chosen.end()) return *exact;
  if (chosen.size() == 1) return chosen.front();
  std::vector<std::string> choices;
  for (const JsonGrid& grid : chosen.empty() ? grids : chosen)
    choices.push_back(options.setting("columns", replace_control_characters(grid.name(), ' ')));
  throw InputError(file, fmt::format("choose the list to read with {}", fmt::join(choices, " or ")));
}

bool is_named_as_matrix(const JsonGrid& grid) {
  return !grid.field.empty() ||
         (!grid.path.empty() && mentions(grid.path.back(), {"DURATION", "DISTANCE", "TIME", "TIMES",
                                                            "WEIGHTS", "COST", "COSTS", "MATRIX"}));
}

// The ends of a routing service's table: addresses, or objects that hold a position among their details.
std::vector<Json> positions_of(const Json& ends) {
  std::vector<Json> positions;
  for (const Json& end : ends) {
    positions.push_back(!end.is_object() ? end
                                         : Json::array({end.value("location", Json()),
                                                        end.value("lat", Json()), end.value("lon", Json())}));
  }
  return positions;
}

// A routing service can also measure from one set of places to another.
// So can a data frame, which pandas writes with `index` and `columns`.
void require_same_ends(const Json& object, const std::filesystem::path& file) {
  if (object.contains("index") && object.contains("columns")) {
    const Json& index = object.at("index");
    const Json& columns = object.at("columns");
    if (index != columns && std::multiset<Json>(index.begin(), index.end()) ==
                                std::multiset<Json>(columns.begin(), columns.end()))
      throw InputError(file,
                       "its columns are in another order than its index; sort them alike, or save it as CSV");
  }
  for (const auto& [from, to] : {std::pair("sources", "destinations"),
                                 {"sources", "targets"},
                                 {"origin_addresses", "destination_addresses"}}) {
    if (object.contains(from) && object.contains(to) &&
        positions_of(object.at(from)) != positions_of(object.at(to)))
      throw InputError(file, "its sources and destinations differ; request the table from all stops to all");
  }
}

ParseResult read_document(const Json& json, const std::filesystem::path& file, ReadOptions options) {
  if (is_geojson(json)) return read_geojson(json, file, options);
  const JsonGrid grid = choose_grid(json, file, options);
  if (grid.name().empty()) return read_array(grid.to_array(file), "a JSON list", file, options);
  if (grid.parent != nullptr) require_same_ends(*grid.parent, file);
  if (grid.parent != &json) require_same_ends(json, file);

  Array array = grid.to_array(file);
  const std::string source = "the JSON list " + quote(grid.name());
  if (options.format == TableFormat::kAuto && is_named_as_matrix(grid) &&
      options.checks.applies("partial-matrix")) {
    if (array.shape[0] != array.shape[1]) {
      options.checks.refuse(
          "partial-matrix", file,
          fmt::format("{} runs from {} places to {}; request the table from all stops to all, or set {} if "
                      "its rows are points",
                      source, array.shape[0], array.shape[1], options.setting("format", "xy")));
    }
    options.format = TableFormat::kMatrix;
  }
  options.columns.clear();
  ParseResult result = read_array(std::move(array), source, file, options);
  if (const auto addresses = json.find("origin_addresses");
      addresses != json.end() && std::ssize(*addresses) == result.places.size)
    result.places.names = addresses->get<std::vector<std::string>>();
  return result;
}

}  // namespace

ParseResult read_json_places(std::string_view text, const std::filesystem::path& file,
                             const ReadOptions& options) {
  ParseResult result;
  const auto fault = read_json(text, [&](const Json& json) { result = read_document(json, file, options); });
  if (fault)
    throw InputError(file, fmt::format("{}; correct the JSON, with null for a missing number", *fault));
  return result;
}

}  // namespace Atoll::geo
