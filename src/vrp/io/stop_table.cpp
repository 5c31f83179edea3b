#include "vrp/io/stop_table.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "io/spelling.hpp"

namespace Atoll::vrp {
namespace {

// Longer stays are more likely seconds than minutes, or minutes than hours.
constexpr double kMaxUsualStay = 2 * kHour;

int parse_priority(std::string_view cell) {
  const std::map<std::string, int> words{
      {"LOW", 0}, {"NORMAL", 1}, {"MEDIUM", 1}, {"HIGH", 10}, {"URGENT", Day::kMaxPriority}};
  if (const auto word = words.find(to_upper(cell)); word != words.end()) return word->second;
  const double number = parse_number(cell).value_or(-1);
  if (number < 0 || number > Day::kMaxPriority || number != std::trunc(number))
    throw InputError(quote(cell) +
                     " is no priority; give a whole number up to 100, or low, normal, high or urgent");
  return static_cast<int>(number);
}

void check_stays(Sheet& sheet, Column column) {
  if (!column) return;
  const auto is_doubtful = [&](const Row& row) {
    const std::string_view cell = row[*column];
    const bool lacks_unit =
        is_number(cell) ? !time_unit_of(sheet.heading(*column)) : std::ranges::count(cell, ':') == 1;
    return lacks_unit && sheet.duration(row, column, kMinute) > kMaxUsualStay;
  };
  const auto is_given = [&](const Row& row) { return sheet.duration(row, column, kMinute) > 0; };
  if (2 * std::ranges::count_if(sheet.rows(), is_doubtful) > std::ranges::count_if(sheet.rows(), is_given))
    sheet.fail_heading(*column,
                       "would keep most stops for over two hours; head it with its unit, as in 'service "
                       "(s)', over plain numbers");
}

// The table's own, if they are distinct whole numbers. Otherwise the rows count from 1.
std::vector<std::uint64_t> ids_of(const Sheet& sheet, Column column) {
  std::vector<std::uint64_t> ids;
  std::set<std::int64_t> seen;
  for (const Row& row : sheet.rows()) {
    const std::int64_t id = column ? parse_integer(key_of(row[*column])).value_or(-1) : -1;
    if (id >= 0 && seen.insert(id).second) ids.push_back(id);
  }
  if (ids.size() == sheet.rows().size()) return ids;
  ids.resize(sheet.rows().size());
  std::iota(ids.begin(), ids.end(), 1);
  return ids;
}

// The same for "Window 1" and "Window 2", and for "Open AM" and "Open PM".
std::vector<std::string> family_of(std::string_view heading) {
  std::vector<std::string> words = Heading(heading).words();
  const Keywords ordinals{"FIRST", "SECOND", "THIRD",   "ST",        "ND",  "RD",
                          "AM",    "PM",     "MORNING", "AFTERNOON", "ALT", "ALTERNATIVE"};
  std::erase_if(words, [&](const std::string& word) { return std::ranges::count(ordinals, word) > 0; });
  return words;
}

std::vector<Day::Window> overlaps(const std::vector<Day::Window>& some,
                                  const std::vector<Day::Window>& others) {
  std::vector<Day::Window> shared;
  for (const Day::Window& one : some) {
    for (const Day::Window& other : others) {
      const Day::Window both{std::max(one.opens, other.opens), std::min(one.closes, other.closes)};
      if (both.opens <= both.closes) shared.push_back(both);
    }
  }
  return shared;
}

// Columns of one family are alternatives. Different ones, such as a booked slot and the opening hours, must
// all hold.
std::vector<Day::Window> windows_of(Sheet& sheet, const Row& row, const StopColumns& columns) {
  std::map<std::vector<std::string>, std::vector<Day::Window>> families;
  for (const std::size_t column : columns.windows) {
    for (const Day::Window& window : sheet.windows(row, column))
      families[family_of(sheet.heading(column))].push_back(window);
  }
  const Columns& named = columns.opens.empty() ? columns.closes : columns.opens;
  for (std::size_t pair = 0; pair < named.size(); ++pair) {
    const auto nth = [&](const Columns& ends) { return ends.empty() ? Column() : Column(ends[pair]); };
    if (const auto window = sheet.window(row, nth(columns.opens), nth(columns.closes)))
      families[family_of(sheet.heading(named[pair]))].push_back(*window);
  }
  std::vector<Day::Window> windows;
  for (const auto& [family, own] : families) {
    windows = windows.empty() ? own : overlaps(windows, own);
    if (windows.empty())
      sheet.table().fail(row,
                         "this row's columns of times exclude each other; if they are alternatives, head "
                         "them window 1 and window 2");
  }
  return windows;
}

// Other words are kinds of customer, unless the column tells collections apart.
std::optional<RowType> type_of(const Sheet& sheet, const Row& row, Column column, bool has_pickups) {
  const auto parse = [&](std::string_view cell) {
    const std::optional<RowType> type = parse_row_type(cell);
    if (!type && (has_pickups || Heading(cell).has({"PICKUP", "PICK", "COLLECT", "COLLECTION", "RETURN"})))
      throw InputError(quote(cell) + " is no type of stop; write delivery, pickup or depot");
    return type;
  };
  return sheet.read(row, column, parse).value_or(std::nullopt);
}

// The rows of each shipment: by its column, or else a pickup and a delivery elsewhere that have one id.
std::map<std::string, std::vector<int>> shipments_in(const Sheet& sheet, const StopColumns& columns,
                                                     const std::vector<StopRow>& rows) {
  const Column column = columns.shipment ? columns.shipment : columns.id;
  std::map<std::string, std::vector<int>> shipments;
  for (int index = 0; column && index < std::ssize(rows); ++index) {
    if (const std::string_view cell = sheet.rows()[index][*column]; !Sheet::is_empty(cell))
      shipments[folded(key_of(cell))].push_back(index);
  }
  std::erase_if(shipments, [&](const auto& shipment) {
    const std::vector<int>& ends = shipment.second;
    const auto pickups =
        std::ranges::count(ends, RowType::kPickup, [&](int index) { return rows[index].type; });
    // Many tables call each order a shipment.
    if (columns.shipment) return ends.size() == 1 || (pickups == 0 && columns.type);
    if (ends.size() != 2 || pickups != 1) return true;
    const Label& one = rows[ends[0]].label;
    const Label& other = rows[ends[1]].label;
    return one.position && other.position
               ? one.position->x == other.position->x && one.position->y == other.position->y
               : one.description == other.description;
  });
  return shipments;
}

}  // namespace

std::vector<StopRow> read_stop_rows(Sheet& sheet, const StopColumns& columns,
                                    const std::vector<Dimension>& dimensions, Skills& skills) {
  check_stays(sheet, columns.service);
  check_stays(sheet, columns.setup);
  const auto is_collection = [](std::string_view cell) { return parse_row_type(cell) == RowType::kPickup; };
  const bool has_pickups = columns.type && sheet.any_cell(*columns.type, is_collection);
  const std::vector<std::uint64_t> ids = ids_of(sheet, columns.id);

  std::vector<StopRow> rows;
  for (const Row& row : sheet.rows()) {
    const auto text = [&](Column column) { return column ? std::string(row[*column]) : ""; };
    const std::string id = key_of(text(columns.id));
    const std::string name = text(columns.name).empty() ? id : text(columns.name);
    StopRow read{{.name = name.empty() ? fmt::format("row {}", rows.size() + 1) : quote(name),
                  .place = static_cast<int>(rows.size())},
                 {ids[rows.size()], name, {}, id.empty() ? normalised(name) : id},
                 type_of(sheet, row, columns.type, has_pickups)};
    Day::Stop& stop = read.stop;
    if (read.type == RowType::kBase) stop.kind = Day::Kind::kReload;
    for (const Dimension& dimension : dimensions) {
      stop.delivery.push_back(sheet.number(row, dimension.columns.delivery).value_or(0));
      stop.pickup.push_back(sheet.number(row, dimension.columns.pickup).value_or(0));
      if (read.type == RowType::kPickup && stop.pickup.back() == 0)
        std::swap(stop.delivery.back(), stop.pickup.back());
    }
    stop.windows = windows_of(sheet, row, columns);
    stop.work = {sheet.duration(row, columns.setup, kMinute).value_or(0),
                 sheet.duration(row, columns.service, kMinute).value_or(0)};
    stop.release = sheet.time(row, columns.release).value_or(-kUnlimited);
    std::vector<std::string> tags = sheet.tags(row, columns.skills);
    for (const std::size_t column : columns.needs) {
      if (sheet.flag(row, column)) tags.emplace_back(sheet.heading(column));
    }
    stop.skills = skills.numbers_of(tags);
    stop.priority = sheet.read(row, columns.priority, parse_priority).value_or(0);
    stop.prize = sheet.number(row, columns.prize);
    stop.is_locked = sheet.flag(row, columns.locked);
    rows.push_back(std::move(read));
  }
  return rows;
}

std::vector<int> pair_shipments(const Sheet& sheet, const StopColumns& columns, std::vector<StopRow>& rows) {
  std::map<int, int> deliveries;  // by pickup
  for (auto& [name, ends] : shipments_in(sheet, columns, rows)) {
    const auto is_pickup = [&](int index) { return rows[index].type == RowType::kPickup; };
    const auto pickups = std::ranges::count_if(ends, is_pickup);
    if (ends.size() != 2 || pickups != 1) {
      sheet.table().fail(
          sheet.rows()[ends.back()],
          fmt::format("shipment {} needs two rows, which a column 'type' calls pickup and delivery",
                      quote(name)));
    }
    if (!is_pickup(ends[0])) std::swap(ends[0], ends[1]);
    Day::Stop& pickup = rows[ends[0]].stop;
    Day::Stop& delivery = rows[ends[1]].stop;
    for (std::size_t dimension = 0; dimension < pickup.pickup.size(); ++dimension) {
      const auto [least, most] = std::minmax({pickup.pickup[dimension], delivery.delivery[dimension]});
      if (least > 0 && least != most)
        sheet.table().fail(sheet.rows()[ends[1]],
                           fmt::format("shipment {} has another load here than at its pickup", quote(name)));
      pickup.pickup[dimension] = most;
    }
    std::ranges::copy(delivery.skills, std::back_inserter(pickup.skills));
    pickup.priority = std::max(pickup.priority, delivery.priority);
    pickup.prize = std::max(pickup.prize, delivery.prize);
    pickup.kind = Day::Kind::kPickup;
    delivery.kind = Day::Kind::kDelivery;
    deliveries[ends[0]] = ends[1];
  }

  std::vector<int> order;
  for (int index = 0; index < std::ssize(rows); ++index) {
    if (rows[index].stop.kind != Day::Kind::kDelivery) order.push_back(index);
    if (rows[index].stop.kind == Day::Kind::kPickup) order.push_back(deliveries.at(index));
  }
  return order;
}

}  // namespace Atoll::vrp
