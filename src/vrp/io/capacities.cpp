#include "vrp/io/capacities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/checks.hpp"

namespace Atoll::vrp {
namespace {

constexpr const char* kKey = "vrp.capacity";

std::size_t column_of(const LoadColumns& load) { return load.delivery.value_or(load.pickup.value_or(0)); }

std::string listed(const Sheet& sheet, const std::vector<Dimension>& dimensions) {
  std::vector<std::string> headings;
  headings.reserve(dimensions.size());
  for (const Dimension& each : dimensions) headings.push_back(quote(sheet.heading(column_of(each.columns))));
  return dimensions.empty() ? "no column of the stops is headed as a load"
                            : fmt::format("the stops' loads are {}", fmt::join(headings, ", "));
}

// By a heading or by its quantity. A column that is no load so far becomes one.
Dimension& dimension_named(std::string_view name, const Sheet& sheet, std::vector<Dimension>& dimensions) {
  const Column column = find_column(sheet.table().header(), name, 0);
  const std::string quantity = quantity_of(name).value_or(Quantity()).name;
  for (Dimension& each : dimensions) {
    if (column ? each.columns.delivery == column || each.columns.pickup == column
               : each.columns.name == quantity)
      return each;
  }
  refuse_if(!column, kKey, fmt::format("there is no column {}; {}", quote(name), listed(sheet, dimensions)));
  return dimensions.emplace_back(Dimension{{std::string(name), column}});
}

// The stops' column that a heading such as "capacity trays" names, which need not be a known load.
Column column_for(const std::string& capacity, const Sheet& sheet, bool& names_one) {
  std::vector<std::string> words = Heading(capacity).words();
  std::erase_if(words, [](const std::string& word) {
    return std::ranges::count(
               Keywords{"CAPACITY", "CAP", "MAX", "MAXIMUM", "VEHICLE", "VAN", "TOTAL", "IN", "OF"}, word) >
           0;
  });
  names_one = !words.empty();
  for (std::size_t column = 0; names_one && column < sheet.width(); ++column) {
    if (Heading(sheet.heading(column)).words() == words) return column;
  }
  return std::nullopt;
}

void apply_key(std::string_view key, const Sheet& sheet, std::vector<Dimension>& dimensions) {
  const std::vector<std::string_view> items = split(key, ',');
  for (std::size_t index = 0; index < items.size(); ++index) {
    const std::size_t equals = items[index].rfind('=');
    const bool is_named = equals != std::string_view::npos;
    const std::string_view digits = trim(items[index].substr(is_named ? equals + 1 : 0));
    const double capacity = parse_real(digits).value_or(-1);
    // As in "1,000".
    const bool is_grouped = digits.size() > 1 && digits[0] == '0' && digits[1] != '.';
    refuse_if(capacity < 0 || is_grouped, kKey,
              "give numbers from 0 without separators of thousands, as in 800 or kg=800,m3=6");
    refuse_if(!is_named && items.size() != dimensions.size(), kKey,
              fmt::format("{}; give a number for each, or name those that count, as in COLUMN=800",
                          listed(sheet, dimensions)));
    (is_named ? dimension_named(trim(items[index].substr(0, equals)), sheet, dimensions) : dimensions[index])
        .usual_capacity = capacity;
  }
}

}  // namespace

std::vector<Dimension> match_capacities(const Sheet& sheet, std::vector<LoadColumns> loads,
                                        const std::string& key, const VehicleTable& vehicles,
                                        const DataChecks& checks) {
  std::vector<Dimension> dimensions;
  dimensions.reserve(loads.size());
  for (LoadColumns& load : loads) dimensions.push_back({std::move(load)});
  if (!key.empty()) apply_key(key, sheet, dimensions);
  for (std::size_t index = 0; index < vehicles.capacities.size(); ++index) {
    const auto& [heading, quantity] = vehicles.capacities[index];
    bool names_one = false;
    if (const Column own = quantity.name.empty() ? column_for(heading, sheet, names_one) : std::nullopt) {
      dimension_named(sheet.heading(*own), sheet, dimensions).capacity = index;
      continue;
    }
    auto match =
        std::ranges::find(dimensions, quantity.name, [](const Dimension& each) { return each.columns.name; });
    const auto is_vague = [](const std::string& name) {
      return name != "weight" && name != "volume" && !name.ends_with('s');
    };
    if (match == dimensions.end() && !names_one && dimensions.size() == 1 &&
        vehicles.capacities.size() == 1 && (is_vague(quantity.name) || is_vague(dimensions[0].columns.name)))
      match = dimensions.begin();
    refuse_if(
        match == dimensions.end() || match->capacity, "vrp.vehicles",
        fmt::format(
            "column {} is not the capacity for one load of its own: {}; head both alike, as in 'capacity kg' "
            "and 'kg', or remove it",
            quote(heading), listed(sheet, dimensions)));
    match->capacity = index;
  }

  const auto is_free = [](const Dimension& each) { return !each.usual_capacity && !each.capacity; };
  // Whoever names the loads that count in the key has seen the others.
  if (const auto free = std::ranges::find_if(dimensions, is_free); free != dimensions.end() && key.empty()) {
    checks.refuse("loads", sheet.table().origin_of(sheet.table().header()),
                  fmt::format("column {} is a load, but no vehicle has a capacity for it; give that in {} or "
                              "in the table of vehicles",
                              quote(sheet.heading(column_of(free->columns))), checks.key(kKey)));
  }
  std::erase_if(dimensions, is_free);
  return dimensions;
}

void check_units(const Sheet& sheet, const Dimension& dimension, const VehicleTable& vehicles) {
  std::string unit = dimension.capacity ? vehicles.capacities[*dimension.capacity].quantity.unit : "";
  for (const Column& column : {dimension.columns.delivery, dimension.columns.pickup}) {
    const std::string own = column ? sheet.unit_of(*column) : "";
    if (!own.empty() && !unit.empty() && own != unit)
      sheet.fail_heading(column.value(),
                         fmt::format("is in {}, and another of this load in {}; use one unit", own, unit));
    unit = std::max(unit, own);
  }
}

}  // namespace Atoll::vrp
