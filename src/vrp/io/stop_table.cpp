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
    const std::int64_t id = column ? parse_integer(row[*column]).value_or(-1) : -1;
    if (id >= 0 && seen.insert(id).second) ids.push_back(id);
  }
  if (ids.size() == sheet.rows().size()) return ids;
  ids.resize(sheet.rows().size());
  std::iota(ids.begin(), ids.end(), 1);
  return ids;
}

std::vector<Day::Window> windows_of(Sheet& sheet, const Row& row, const StopColumns& columns) {
  std::vector<Day::Window> windows;
  for (const std::size_t column : columns.windows)
    std::ranges::copy(sheet.windows(row, column), std::back_inserter(windows));
  for (std::size_t pair = 0; pair < std::max(columns.opens.size(), columns.closes.size()); ++pair) {
    const auto nth = [&](const Columns& ends) { return ends.empty() ? Column() : Column(ends[pair]); };
    if (const auto window = sheet.window(row, nth(columns.opens), nth(columns.closes)))
      windows.push_back(*window);
  }
  return windows;
}

// Data frames write a column of whole numbers with gaps as reals.
std::string key_text(std::string_view cell) {
  return normalised(cell.ends_with(".0") && is_number(cell) ? cell.substr(0, cell.size() - 2) : cell);
}

}  // namespace

std::vector<StopRow> read_stop_rows(Sheet& sheet, const StopColumns& columns,
                                    const std::vector<Dimension>& dimensions,
                                    const std::vector<std::string>& flags, Skills& skills) {
  check_stays(sheet, columns.service);
  check_stays(sheet, columns.setup);
  Columns needs;
  for (std::size_t column = 0; column < sheet.width(); ++column) {
    if (std::ranges::count(flags, heading_key(sheet.heading(column))) > 0) needs.push_back(column);
  }
  const std::vector<std::uint64_t> ids = ids_of(sheet, columns.id);

  std::vector<StopRow> rows;
  for (const Row& row : sheet.rows()) {
    const auto text = [&](Column column) { return column ? std::string(row[*column]) : ""; };
    const std::string id = key_text(text(columns.id));
    const std::string name = text(columns.name).empty() ? id : text(columns.name);
    StopRow read{{.name = name.empty() ? fmt::format("row {}", rows.size() + 1) : quote(name),
                  .place = static_cast<int>(rows.size())},
                 {ids[rows.size()], name, {}, id.empty() ? normalised(name) : id},
                 parse_row_type(text(columns.type))};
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
    for (const std::size_t column : needs) {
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
  std::map<std::string, std::vector<int>> shipments;
  for (int index = 0; columns.shipment && index < std::ssize(rows); ++index) {
    if (const std::string_view cell = sheet.rows()[index][*columns.shipment]; !Sheet::is_empty(cell))
      shipments[key_text(cell)].push_back(index);
  }
  std::map<int, int> deliveries;  // by pickup
  for (auto& [name, ends] : shipments) {
    const auto is_pickup = [&](int index) { return rows[index].type == RowType::kPickup; };
    const auto pickups = std::ranges::count_if(ends, is_pickup);
    // Many tables call each order a shipment.
    if (ends.size() == 1 || (pickups == 0 && columns.type)) continue;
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
