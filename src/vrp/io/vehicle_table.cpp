#include "vrp/io/vehicle_table.hpp"

#include <fmt/core.h>

#include <cmath>

namespace Atoll::vrp {
namespace {

const Keywords kNames{"NAME", "VEHICLE", "VAN", "TRUCK", "DRIVER", "ID", "TYPE"};
const Keywords kLimits{"MAX", "MAXIMUM", "LIMIT"};
const Keywords kBreaks{"BREAK", "BREAKS", "LUNCH"};
const Keywords kDistances{"KM",       "KILOMETRE", "KILOMETRES", "KILOMETER", "KILOMETERS",
                          "DISTANCE", "MILE",      "MILES",      "MI"};
const Keywords kLengthWords{"DURATION", "LENGTH", "MIN", "MINS", "MINUTES"};

// A number of hours above this is in another unit.
constexpr double kMaxBareHours = 24;
// A cell such as 12:00 is when a break starts, and one such as 0:30 its length.
constexpr double kLongestBreak = 3 * kHour;

int count_vehicle_headings(const Row& row) {
  const auto is_heading = [](std::string_view cell) {
    const Heading heading(cell);
    return cell.find_first_of("0123456789") == std::string_view::npos &&
           (heading.is_only(kNames) ||
            heading.has({"CAPACITY", "COUNT", "SHIFT", "SKILLS", "COST", "MAX", "START", "END"}) ||
            heading.has(kBreaks) || heading.is_only({"DEPOT", "KG", "WEIGHT", "VOLUME", "FROM", "TO"}));
  };
  return static_cast<int>(std::ranges::count_if(row.cells, is_heading));
}

class VehicleReader {
 public:
  VehicleReader(std::string_view text, const std::filesystem::path& file,
                const std::vector<std::string>& needs, const geo::ReadOptions& options)
      : sheet_(text, file, count_vehicle_headings, Day::kMaxVehicles, options), checks_(options.checks) {
    if (sheet_.width() == 0)
      throw InputError(file, "there is no header; head the columns, as in name, capacity, shift");
    for (std::size_t column = 0; column < sheet_.width(); ++column) {
      const Heading heading(sheet_.heading(column));
      if (std::ranges::count(needs, heading.words(),
                             [](const std::string& need) { return Heading(need).words(); }) > 0) {
        flags_.push_back(column);
      } else if (sheet_.any_cell(column, [](std::string_view /*cell*/) { return true; }) &&
                 !takes_as_limit(column, heading) && !takes_as_cost(column, heading) &&
                 !takes_as_time(column, heading) && !takes_as_place(column, heading)) {
        take_as_other(column, heading);
      }
    }
    if (fixed_ && !per_distance_ && !per_hour_)
      sheet_.fail_heading(*fixed_,
                          "would be the only cost, so that driving is free; add a cost per km or per hour");
  }

  VehicleTable read() {
    VehicleTable table;
    for (const Row& row : sheet_.rows())
      std::ranges::copy(table.rows.emplace_back(read_row(row)).skills, std::back_inserter(table.skills));
    for (const std::size_t column : capacities_) {
      table.capacities.push_back(
          {std::string(sheet_.heading(column)),
           {quantity_of(sheet_.heading(column)).value().name, sheet_.unit_of(column)}});
    }
    for (const std::size_t column : flags_) table.skills.emplace_back(sheet_.heading(column));
    for (const std::size_t column : unread_)
      table.unread += (table.unread.empty() ? "" : ", ") + quote(sheet_.heading(column));
    return table;
  }

 private:
  bool takes_as_cost(std::size_t column, const Heading& heading) {
    if (!heading.has({"COST", "COSTS", "RATE", "PRICE", "WAGE", "FIXED", "HOURLY"}) &&
        !(heading.has({"PER"}) && heading.is_only({"PER", "KM", "MILE", "HOUR", "EUR", "USD", "GBP"})))
      return false;
    if (sheet_.heading(column).find_first_of("0123456789") != std::string_view::npos)
      sheet_.fail_heading(column, "is not for one km, mile or hour; divide it");
    if (heading.has(kDistances)) {
      sheet_.assign(per_distance_, column, "the cost by distance");
    } else if (heading.has({"HOUR", "HOURLY", "H", "HR"})) {
      sheet_.assign(per_hour_, column, "the cost by time");
    } else if (heading.has({"FIXED", "DAY", "DAILY"}) && !heading.has(kLimits)) {
      sheet_.assign(fixed_, column, "the fixed cost");
    } else {
      sheet_.fail_heading(column,
                          "is no cost that Atoll knows; head it fixed cost, cost per km or cost per hour");
    }
    return true;
  }

  bool takes_as_time(std::size_t column, const Heading& heading) {
    const bool is_clock = sheet_.any_cell(column, shows_clock);
    const bool is_end = names_opening(heading) || names_closing(heading);
    if (heading.has(kBreaks)) {
      if (heading.has({"AFTER", "EVERY"}) && !is_clock)
        sheet_.fail_heading(column,
                            "is a rule that Atoll lacks; give the times between which the break lies");
      const auto is_long = [](std::string_view cell) {
        return is_time_of_day(cell) && ClockReader().time(cell) > kLongestBreak;
      };
      if (!is_end && !heading.has(kLengthWords) && sheet_.any_cell(column, is_long)) {
        break_opens_.push_back(column);
        return true;
      }
      const bool is_length = heading.has(kLengthWords) || (!is_end && !sheet_.any_cell(column, has_dash));
      (is_length                ? break_lengths_
       : !is_end                ? break_spans_
       : names_opening(heading) ? break_opens_
                                : break_closes_)
          .push_back(column);
    } else if (heading.has({"RELOAD", "RELOADING"}) && (heading.has(kLengthWords) || heading.has({"TIME"}))) {
      sheet_.assign(reload_time_, column, "the time of a reload");
    } else if (is_end &&
               (is_clock || heading.has({"SHIFT", "TIME", "HOUR"}) || holds_hours(column, heading))) {
      sheet_.assign(names_opening(heading) ? shift_opens_ : shift_closes_, column, "one end of the shift");
    } else if (!heading.has(kLimits) && heading.has({"SHIFT", "HOURS", "WINDOW", "AVAILABLE"}) &&
               sheet_.any_cell(column, has_dash)) {
      sheet_.assign(shift_, column, "the shift");
    } else {
      return false;
    }
    return true;
  }

  static bool has_dash(std::string_view cell) {
    return cell.find('-') != std::string_view::npos || cell.find("–") != std::string_view::npos ||
           to_upper(cell).find(" TO ") != std::string::npos;
  }

  // Whole numbers under "start" may as well be the ids of stops.
  bool holds_hours(std::size_t column, const Heading& heading) const {
    if (!sheet_.is_column_of(
            column,
            [](std::string_view cell) { return parse_number(cell).value_or(kUnlimited) <= kMaxBareHours; }) ||
        heading.has(
            {"DEPOT", "LOCATION", "PLACE", "STOP", "ID", "LAT", "LON", "LNG", "LATITUDE", "LONGITUDE"}))
      return false;
    if (heading.has({"START", "END", "FINISH"}))
      sheet_.fail_heading(
          column,
          "may hold hours or the ids of stops; write times as in 8:00, or head it as in 'start depot'");
    return true;
  }

  bool takes_as_place(std::size_t column, const Heading& heading) {
    if (heading.has({"RETURN", "RETURNS", "ROUND"}) && sheet_.is_column_of(column, is_flag)) {
      sheet_.assign(returns_, column, "whether it returns");
    } else if (names_opening(heading) || names_closing(heading)) {
      if (heading.has({"LAT", "LON", "LNG", "LATITUDE", "LONGITUDE"}))
        sheet_.fail_heading(column, "is not read; put that place in the table of stops, and name it here");
      sheet_.assign(names_opening(heading) ? start_ : end_, column, "one end of the route");
    } else if (heading.has({"DEPOT", "BASE", "HOME"})) {
      sheet_.assign(depot_, column, "the depot");
    } else {
      return false;
    }
    return true;
  }

  bool takes_as_limit(std::size_t column, const Heading& heading) {
    if (heading.has(kBreaks)) return false;
    if (heading.has({"RELOAD", "RELOADS", "TRIPS"}) && !heading.has(kLengthWords) &&
        !heading.has({"TIME", "COST"})) {
      sheet_.assign(reloads_, column, "the reloads");
    } else if (heading.has({"RANGE"}) ||
               (heading.has(kLimits) && heading.has(kDistances) && !heading.has({"SPEED"}))) {
      sheet_.assign(max_distance_, column, "the longest distance");
    } else if (heading.has(kLimits) && heading.has({"STOPS", "ORDERS", "TASKS", "JOBS", "DROPS"})) {
      sheet_.assign(max_stops_, column, "the most stops");
    } else if (heading.has(kLimits) && heading.has({"DRIVING", "DRIVE", "TRAVEL"})) {
      sheet_.assign(max_driving_, column, "the longest driving time");
    } else if (heading.has(kLimits) && heading.has({"HOURS", "DURATION", "TIME", "SHIFT", "MINUTES"})) {
      sheet_.assign(max_duration_, column, "the longest day");
    } else {
      return false;
    }
    return true;
  }

  void take_as_other(std::size_t column, const Heading& heading) {
    if (heading.has({"AVAILABLE", "ACTIVE"}) && sheet_.is_column_of(column, is_flag)) {
      sheet_.assign(is_available_, column, "whether it is available");
    } else if (heading.is_only({"COUNT", "QUANTITY", "QTY", "VEHICLES", "VANS", "AVAILABLE"}) ||
               (heading.has({"NUMBER", "COUNT"}) &&
                heading.has({"VEHICLES", "VANS", "TRUCKS", "AVAILABLE"}))) {
      sheet_.assign(count_, column, "the number of vehicles");
    } else if (heading.has({"SPEED"})) {
      sheet_.assign(heading.has({"FACTOR"}) ? speed_factor_ : speed_, column, "the speed");
    } else if (heading.has(kSkillHeadings)) {
      sheet_.assign(skills_, column, "the skills");
    } else if (heading.has({"MATRIX"})) {
      sheet_.assign(matrix_, column, "the matrix");
    } else if (quantity_of(sheet_.heading(column)) &&
               (heading.has({"CAPACITY"}) || sheet_.any_cell(column, is_amount))) {
      capacities_.push_back(column);
    } else if (heading.has(kLimits) || heading.has({"SHIFT", "HOURS"}) ||
               sheet_.any_cell(column, shows_clock)) {
      sheet_.fail_heading(
          column,
          "seems to be a limit, but is none that Atoll knows; see docs/reference/day-files.md, or remove it");
    } else if (heading.has(kNames) &&
               (heading.has({"NAME"}) || !sheet_.is_column_of(column, is_worded_flag)) &&
               (!name_ || (heading.has({"NAME"}) && !Heading(sheet_.heading(*name_)).has({"NAME"})))) {
      name_ = column;
    } else {
      leave_unread(column, heading);
    }
  }

  static bool is_worded_flag(std::string_view cell) { return is_flag(cell) && !is_number(cell); }

  void leave_unread(std::size_t column, const Heading& heading) {
    if (sheet_.is_column_of(column, is_amount) && !heading.has(kNames) &&
        !heading.has({"PHONE", "MOBILE", "YEAR", "PLATE"})) {
      checks_.refuse("vehicle-column", sheet_.table().origin_of(sheet_.table().header()),
                     fmt::format("column {} holds numbers, which the plan would not use; give it a heading "
                                 "from docs/reference/day-files.md",
                                 quote(sheet_.heading(column))));
    }
    unread_.push_back(column);
  }

  double metres_in(Column column) const {
    const Heading heading(column ? sheet_.heading(*column) : "");
    if (heading.has({"MILE", "MILES", "MI", "MPH"})) return kMile;
    return heading.has({"M", "METRE", "METRES", "METER", "METERS"}) ? 1 : kKilometre;
  }

  double hours(const Row& row, Column column) {
    const double seconds = sheet_.duration(row, column, kHour).value_or(kUnlimited);
    if (column && is_number(row[*column]) && !time_unit_of(sheet_.heading(*column)) &&
        seconds > kMaxBareHours * kHour)
      sheet_.fail_heading(*column, "would be read as hours, but has over 24; put the unit in the heading");
    return seconds;
  }

  int whole_number(const Row& row, Column column, int usual) {
    const double number = sheet_.number(row, column).value_or(usual);
    if (number != std::trunc(number) || number > Day::kMaxVehicles) {
      sheet_.table().fail(row, fmt::format("column {} has {}; give a whole number up to {}",
                                           quote(sheet_.heading(column.value())), number, Day::kMaxVehicles));
    }
    return static_cast<int>(number);
  }

  std::optional<std::string> place(const Row& row, Column column) const {
    return sheet_.read(row, column, [](std::string_view cell) {
      const std::string word = to_upper(cell);
      return word == "ANYWHERE" || word == "ANY" || word == "OPEN" ? std::string() : std::string(cell);
    });
  }

  // A break lies within its span, or fills it if it has no length.
  std::vector<Day::Break> breaks(const Row& row) {
    const auto nth = [](const Columns& columns, std::size_t index) {
      return index < columns.size() ? Column(columns[index]) : Column();
    };
    std::vector<Day::Break> found;
    const std::size_t most =
        std::max({break_lengths_.size(), break_spans_.size(), break_opens_.size(), break_closes_.size()});
    for (std::size_t index = 0; index < most; ++index) {
      std::vector<Day::Window> spans = sheet_.windows(row, nth(break_spans_, index));
      if (const auto span = sheet_.window(row, nth(break_opens_, index), nth(break_closes_, index)))
        spans.push_back(*span);
      const std::optional<double> length = sheet_.duration(row, nth(break_lengths_, index), kMinute);
      if (spans.empty() && length.value_or(0) > 0)
        sheet_.table().fail(row,
                            "this break has a length but no time; add a column break, as in 12:00-14:00");
      for (Day::Window& span : spans) {
        const double duration = length.value_or(span.closes - span.opens);
        // With only a start, it is taken then.
        if (span.closes == kUnlimited && break_spans_.empty()) span.closes = span.opens + duration;
        if (!(span.opens + duration <= span.closes) || duration == kUnlimited)
          sheet_.table().fail(
              row, "this break does not fit its span; give the times between which all of it lies");
        found.push_back({{{span.opens, span.closes - duration}}, duration});
      }
    }
    std::ranges::stable_sort(found, {}, [](const Day::Break& rest) { return rest.windows[0].opens; });
    return found;
  }

  double max_reloads(const Row& row) {
    if (!reloads_ || Sheet::is_empty(row[*reloads_])) return reloads_ || !reload_time_ ? 0 : kUnlimited;
    if (!is_number(row[*reloads_])) return sheet_.flag(row, reloads_) ? kUnlimited : 0;
    return std::max(
        whole_number(row, reloads_, 0) - (Heading(sheet_.heading(*reloads_)).has({"TRIPS"}) ? 1 : 0), 0);
  }

  bool is_refused(const Row& row, Column column) const { return column && parse_flag(row[*column]) == false; }

  VehicleRow read_row(const Row& row) {
    VehicleRow read;
    read.origin = sheet_.table().origin_of(row);
    if (std::ranges::any_of(row.cells, is_total_label)) sheet_.table().fail(row, kRowOfTotals);
    read.name = name_ ? row[*name_] : "";
    read.count = is_refused(row, is_available_) ? 0 : whole_number(row, count_, 1);
    for (const std::size_t column : capacities_) read.capacities.push_back(sheet_.number(row, column));
    read.skills = sheet_.tags(row, skills_);
    for (const std::size_t column : flags_) {
      if (sheet_.flag(row, column)) read.skills.emplace_back(sheet_.heading(column));
    }
    read.start = place(row, start_) ? place(row, start_) : place(row, depot_);
    read.end = place(row, end_) ? place(row, end_) : place(row, depot_);
    if (is_refused(row, returns_)) read.end = "";
    read.shift = sheet_.window(row, shift_opens_, shift_closes_);
    for (const Day::Window& span : sheet_.windows(row, shift_)) {
      if (read.shift)
        sheet_.table().fail(row, "this vehicle has two shifts; give it a row for each, or a break");
      read.shift = span;
    }
    if (const std::optional<double> speed = sheet_.number(row, speed_))
      read.speed = *speed * metres_in(speed_) / kKilometre * (metres_in(speed_) == 1 ? kHour : 1);
    read.reload_time = sheet_.duration(row, reload_time_, kMinute);
    read.matrix =
        sheet_.read(row, matrix_, [](std::string_view cell) { return std::string(cell); }).value_or("");

    Day::Vehicle& vehicle = read.vehicle;
    vehicle.speed = sheet_.number(row, speed_factor_).value_or(1);
    vehicle.breaks = breaks(row);
    vehicle.max_reloads = max_reloads(row);
    vehicle.max_stops = sheet_.number(row, max_stops_).value_or(kUnlimited);
    vehicle.max_distance = sheet_.number(row, max_distance_).value_or(kUnlimited) * metres_in(max_distance_);
    vehicle.max_travel_time = hours(row, max_driving_);
    vehicle.max_duration = hours(row, max_duration_);
    if (per_distance_ || per_hour_) {
      const auto lacks = [&](Column column) { return !column || Sheet::is_empty(row[*column]); };
      if (lacks(per_distance_) && lacks(per_hour_))
        sheet_.table().fail(row, "this vehicle has no cost per km or hour; give one, or 0");
      const double hourly = sheet_.number(row, per_hour_).value_or(0) / kHour;
      vehicle.costs = {sheet_.number(row, fixed_).value_or(0), hourly,
                       sheet_.number(row, per_distance_).value_or(0) / metres_in(per_distance_), hourly};
    }
    return read;
  }

  Sheet sheet_;
  const DataChecks& checks_;
  Column name_, is_available_, returns_, count_, skills_, matrix_, speed_, speed_factor_;
  Column start_, end_, depot_;
  Column shift_, shift_opens_, shift_closes_;
  Column fixed_, per_distance_, per_hour_;
  Column max_stops_, max_distance_, max_driving_, max_duration_, reloads_, reload_time_;
  Columns break_lengths_, break_spans_, break_opens_, break_closes_;
  Columns capacities_, flags_, unread_;
};

}  // namespace

VehicleTable parse_vehicle_table(std::string_view text, const std::filesystem::path& file,
                                 const std::vector<std::string>& needs, const geo::ReadOptions& options) {
  return VehicleReader(text, file, needs, options).read();
}

}  // namespace Atoll::vrp
