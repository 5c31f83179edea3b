// JSON as places: GeoJSON points, a nested list, or an object that holds one, as OSRM's table does.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <set>

#include "geo/io/formats.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

bool is_nested_list(const Json& json) { return json.is_array() && !json.empty() && json.front().is_array(); }

// null becomes NaN.
Array to_array(const Json& rows, const std::filesystem::path& file) {
  Array array{{rows.size(), rows.front().size()}, {}};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!rows[row].is_array() || rows[row].size() != array.shape[1]) {
      throw InputError(
          file, fmt::format("row {} is not a list of {} numbers, as the first is; make them alike", row + 1,
                            array.shape[1]));
    }
    for (const Json& entry : rows[row]) {
      if (!entry.is_number() && !entry.is_null()) {
        throw InputError(file, fmt::format("row {} holds {}; give a number, or null where there is no road",
                                           row + 1, quote(json_text(entry))));
      }
      array.values.push_back(entry.is_null() ? std::numeric_limits<double>::quiet_NaN()
                                             : entry.get<double>());
    }
  }
  return array;
}

// The member that holds the nested list. the `columns` key chooses among several.
std::string choose_member(const Json& object, const std::filesystem::path& file, const ReadOptions& options) {
  const std::string& requested = options.columns;
  std::vector<std::string> members;
  for (const auto& member : object.items()) {
    if (object.is_object() && is_nested_list(member.value())) members.push_back(member.key());
  }
  if (members.empty()) {
    throw InputError(
        file,
        "this JSON holds no points or distances; give GeoJSON points, a list of lists of numbers, "
        "or an object with one, such as OSRM's table");
  }
  if (std::ranges::count(members, requested) > 0 && !requested.empty()) return requested;
  if (members.size() == 1 && requested.empty()) return members.front();
  for (std::string& member : members)
    member = options.key("columns") + "=" + replace_control_characters(member, ' ');
  throw InputError(file, fmt::format("choose the list to read with {}", fmt::join(members, " or ")));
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
  const auto locations = [&](const char* key) {
    std::vector<Json> found;
    for (const Json& end : object.at(key))
      found.push_back(end.contains("location") ? end.at("location") : Json());
    return found;
  };
  if (object.contains("sources") && object.contains("destinations") &&
      locations("sources") != locations("destinations"))
    throw InputError(file, "its sources and destinations differ; request the table from all stops to all");
}

ParseResult read_document(const Json& json, const std::filesystem::path& file, ReadOptions options) {
  if (is_geojson(json)) return read_geojson(json, file, options);
  if (is_nested_list(json)) return read_array(to_array(json, file), "a JSON list", file, options);
  const std::string member = choose_member(json, file, options);
  require_same_ends(json, file);
  options.columns.clear();
  return read_array(to_array(json.at(member), file), "the JSON list " + quote(member), file, options);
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
