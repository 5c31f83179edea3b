#include "geo/io/json_grids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <set>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

using JsonKeys = std::vector<std::string>;

JsonKeys followed_by(JsonKeys keys, const std::string& key) {
  keys.push_back(key);
  return keys;
}

// Null unless it is a row.
const Json* cells_of(const Json& row) {
  if (row.is_array()) return &row;
  const auto is_list = [](const Json& member) { return member.is_array(); };
  if (!row.is_object() || std::ranges::count_if(row, is_list) != 1) return nullptr;
  return &*std::ranges::find_if(row, is_list);
}

// A cell may also say where it lies, as in "to_index".
void add_fields(const Json& cell, const JsonKeys& keys, std::set<JsonKeys>& fields) {
  if (cell.is_number() && !keys.empty() && !to_upper(keys.back()).ends_with("INDEX")) fields.insert(keys);
  if (!cell.is_object()) return;
  for (const auto& member : cell.items()) add_fields(member.value(), followed_by(keys, member.key()), fields);
}

void add_grids(const Json& json, const Json* parent, const JsonKeys& path, std::vector<JsonGrid>& grids) {
  if (json.is_object()) {
    for (const auto& member : json.items())
      add_grids(member.value(), &json, followed_by(path, member.key()), grids);
  }
  const Json* const cells = json.is_array() && !json.empty() ? cells_of(json.front()) : nullptr;
  if (cells == nullptr) return;
  if (std::ranges::none_of(*cells, &Json::is_object)) {
    if (json.front().is_array()) grids.push_back({&json, parent, path, {}});
    return;
  }
  if (json.size() == 1) return;  // a list of places, in further brackets
  std::set<JsonKeys> fields;
  for (const Json& cell : *cells) add_fields(cell, {}, fields);
  for (const JsonKeys& field : fields) grids.push_back({&json, parent, path, field});
}

const Json& value_in(const Json& cell, const JsonKeys& field) {
  static const Json absent;
  const Json* value = &cell;
  for (const std::string& key : field) value = value->contains(key) ? &value->at(key) : &absent;
  return *value;
}

}  // namespace

std::string JsonGrid::name() const {
  JsonKeys keys = path;
  keys.insert(keys.end(), field.begin(), field.end());
  return fmt::format("{}", fmt::join(keys, "."));
}

bool JsonGrid::answers_to(const std::string& wanted) const {
  return wanted == name() || std::ranges::count(path, wanted) + std::ranges::count(field, wanted) > 0;
}

Array JsonGrid::to_array(const std::filesystem::path& file) const {
  Array array{{rows->size(), cells_of(rows->front())->size()}, {}};
  for (std::size_t row = 0; row < rows->size(); ++row) {
    const Json* const cells = cells_of(rows->at(row));
    if (cells == nullptr || cells->size() != array.shape[1]) {
      throw InputError(
          file, fmt::format("row {} is not a list of {} numbers, as the first is; make them alike", row + 1,
                            array.shape[1]));
    }
    for (const Json& cell : *cells) {
      const Json& entry = value_in(cell, field);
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

std::vector<JsonGrid> find_grids(const Json& document) {
  std::vector<JsonGrid> grids;
  add_grids(document, nullptr, {}, grids);
  return grids;
}

}  // namespace Atoll::geo
