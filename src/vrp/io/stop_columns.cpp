#include "vrp/io/stop_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "geo/io/coordinate_columns.hpp"
#include "geo/io/points.hpp"

namespace Atoll::vrp {
namespace {

const Keywords kOpening{"FROM",   "EARLIEST", "OPENS",  "OPEN",  "OPENING", "START",
                        "STARTS", "BEGIN",    "BEGINS", "READY", "AFTER",   "EARLY"};
const Keywords kClosing{"TO",  "LATEST", "CLOSES", "CLOSE", "CLOSING", "END",      "ENDS",
                        "DUE", "UNTIL",  "BEFORE", "BY",    "FINISH",  "DEADLINE", "LATE"};
const Keywords kSpan{"WINDOW", "WINDOWS", "SLOT", "TIMESLOT", "TIMEWINDOW", "TW", "HOURS"};
const Keywords kService{"SERVICE", "DURATION", "UNLOAD", "UNLOADING", "DWELL", "HANDLING", "SERVICETIME"};
const Keywords kTimeWords{"TIME", "DURATION", "MIN", "MINS", "MINUTES", "SEC", "SECONDS"};
const Keywords kCollecting{"PICKUP",     "PICKUPS",     "PICK",   "COLLECT",
                           "COLLECTION", "COLLECTIONS", "RETURN", "RETURNS"};

class Classifier {
 public:
  Classifier(const Sheet& sheet, const DataChecks& checks) : sheet_(sheet), checks_(checks) {}

  void classify(std::size_t column) {
    if (!sheet_.any_cell(column, [](std::string_view /*cell*/) { return true; }))
      return note_empty_end(column);
    const Heading heading(sheet_.heading(column));
    if (takes_as_type(column, heading) || takes_as_load(column, heading) || takes_as_time(column, heading) ||
        takes_as_other(column, heading))
      return;
    check_unread(column, heading);
    others_.push_back(column);
  }

  StopColumns finish() {
    if (!found_.opens.empty() && !found_.closes.empty() && found_.opens.size() != found_.closes.size()) {
      sheet_.fail_heading(std::max(found_.opens.back(), found_.closes.back()),
                          "is one of several that open or close a window; give each window both columns");
    }
    if ((found_.opens.empty() ? found_.closes : found_.closes.empty() ? found_.opens : Columns()).size() > 1)
      sheet_.fail_heading(std::max(found_.opens, found_.closes).back(),
                          "and another bound the same end of a window; remove one");
    place_unnamed_loads();
    found_.id = first_other([](const Heading& heading) {
      return heading.is_only({"ID", "ORDER", "NUMBER", "REF", "REFERENCE", "JOB"}) ||
             (heading.has({"ID"}) && heading.has({"STOP", "ORDER", "JOB", "TASK", "DELIVERY"}));
    });
    for (const Keywords& words :
         {Keywords{"NAME"}, Keywords{"CUSTOMER", "CLIENT", "RECIPIENT"}, geo::kPlaceHeadings}) {
      if (!found_.name)
        found_.name =
            first_other([&](const Heading& heading) { return heading.has(words) && !heading.has({"ID"}); });
    }
    return std::move(found_);
  }

 private:
  // An empty column means nothing, but keeps the others in their pairs.
  void note_empty_end(std::size_t column) {
    const Heading heading(sheet_.heading(column));
    if (heading.is_only(kOpening) || heading.is_only(kClosing))
      (names_opening(heading) ? found_.opens : found_.closes).push_back(column);
  }

  void check_unread(std::size_t column, const Heading& heading) const {
    std::set<std::string_view> values;
    int times_less_others = 0;
    for (const Row& row : sheet_.rows()) {
      if (Sheet::is_empty(row[column])) continue;
      values.insert(row[column]);
      times_less_others += is_time_of_day(row[column]) || is_span(row[column]) ? 1 : -1;
    }
    const std::string origin = sheet_.table().origin_of(sheet_.table().header());
    const std::string name = quote(sheet_.heading(column));
    if (times_less_others > 0)
      checks_.refuse(
          "times", origin,
          fmt::format("column {} holds times, which the plan would not keep; head it from, to or window",
                      name));
    if (heading.has({"DATE", "DAY"}) && heading.is_only({"DATE", "DAY", "DUE", "PLANNED"}) &&
        values.size() > 1)
      checks_.refuse(
          "dates", origin,
          fmt::format("column {} has several days, which would be planned as one; keep the rows of one",
                      name));
  }

  bool takes_as_type(std::size_t column, const Heading& heading) {
    const auto is_typed = [](std::string_view cell) { return parse_row_type(cell).has_value(); };
    const auto collects = [](std::string_view cell) { return parse_row_type(cell) == RowType::kPickup; };
    if (heading.has({"TYPE", "KIND", "ACTION", "TASK"})
            ? !sheet_.any_cell(column, is_typed)
            : !sheet_.is_column_of(column, is_typed) || !sheet_.any_cell(column, collects))
      return false;
    sheet_.assign(found_.type, column, "the type of stop");
    return true;
  }

  bool takes_as_load(std::size_t column, const Heading& heading) {
    const std::optional<Quantity> quantity = quantity_of(sheet_.heading(column));
    if (!quantity || heading.has(kService) || heading.has({"PRIORITY"})) return false;
    const bool is_plain = heading.is_only({"DEMAND", "WEIGHT", "VOLUME", "KG"});
    // As in "Delivery to" and "Pickup number".
    const bool is_vague =
        quantity->name.empty() && !heading.is_only(kCollecting) && !heading.is_only({"DELIVERY"});
    if (is_vague || (!is_plain && !sheet_.any_cell(column, is_amount))) return false;
    auto load = std::ranges::find(found_.loads, quantity->name, &LoadColumns::name);
    if (load == found_.loads.end()) load = found_.loads.insert(load, {quantity->name});
    sheet_.assign(heading.has(kCollecting) ? load->pickup : load->delivery, column, "one load");
    return true;
  }

  // A collection that names no quantity goes with the only delivery.
  void place_unnamed_loads() {
    std::vector<LoadColumns>& loads = found_.loads;
    const auto unnamed = std::ranges::find(loads, "", &LoadColumns::name);
    if (unnamed == loads.end()) return;
    unnamed->name = "load";
    if (loads.size() == 1 || (unnamed->delivery && unnamed->pickup)) return;
    const std::size_t column = unnamed->pickup.value_or(unnamed->delivery.value_or(0));
    if (loads.size() > 2)
      sheet_.fail_heading(column, "does not say what it counts; add that, as in 'pickup kg'");
    const bool is_pickup = unnamed->pickup.has_value();
    loads.erase(unnamed);
    sheet_.assign(is_pickup ? loads[0].pickup : loads[0].delivery, column, "one load");
  }

  // A heading with other words too, such as "Ship to", counts only if its cells are times.
  bool takes_as_time(std::size_t column, const Heading& heading) {
    const auto is_length = [&](Keywords words) {
      return heading.is_only(words) || (heading.has(words) && heading.has(kTimeWords));
    };
    const auto is_moment = [&](Keywords words) {
      return heading.is_only(words) || (heading.has(words) && (sheet_.any_cell(column, shows_clock) ||
                                                               sheet_.any_cell(column, is_span)));
    };
    if (heading.has({"CLOSED", "AVOID", "EXCEPT", "LUNCH"})) return false;
    const bool names_span =
        heading.has({"HOURS", "TIMES"}) && (heading.has({"OPENING"}) || sheet_.any_cell(column, is_span));
    if (is_moment({"RELEASE", "RELEASED"})) {
      sheet_.assign(found_.release, column, "the release time");
    } else if (!names_span && (is_moment(kOpening) || is_moment(kClosing))) {
      (names_opening(heading) ? found_.opens : found_.closes).push_back(column);
    } else if (is_length({"SETUP", "PARKING"})) {
      sheet_.assign(found_.setup, column, "the setup time");
    } else if (!names_span && (heading.has({"HOURS"}) || !heading.has(kSpan)) &&
               (is_length(kService) || names_stay(heading))) {
      // "Service" also heads words such as Express.
      if (!heading.has(kTimeWords) && !sheet_.any_cell(column, starts_with_digit)) return false;
      sheet_.assign(found_.service, column, "the service time");
    } else if (names_span || is_moment(kSpan) || heading.is_only({"TIME"})) {
      found_.windows.push_back(column);
    } else {
      return false;
    }
    return true;
  }

  static bool names_stay(const Heading& heading) {
    return heading.is_only({"MIN", "MINS", "MINUTES"}) ||
           (heading.has({"STOP", "SITE", "VISIT"}) && heading.has(kTimeWords));
  }
  static bool starts_with_digit(std::string_view cell) { return cell[0] >= '0' && cell[0] <= '9'; }

  bool takes_as_other(std::size_t column, const Heading& heading) {
    if (heading.has({"LOCKED", "PINNED", "LOCK"}) &&
        heading.is_only({"LOCKED", "PINNED", "LOCK", "IS", "STOP", "ORDER"})) {
      sheet_.assign(found_.locked, column, "the locks");
    } else if (heading.has({"PRIORITY"})) {
      sheet_.assign(found_.priority, column, "the priority");
    } else if (heading.has({"PRIZE", "REWARD"})) {
      sheet_.assign(found_.prize, column, "the prize");
    } else if (heading.has({"SKILL", "SKILLS"}) || heading.is_only(kSkillHeadings)) {
      sheet_.assign(found_.skills, column, "the skills");
    } else if (heading.has({"SHIPMENT", "PAIR"}) &&
               heading.is_only({"SHIPMENT", "PAIR", "ID", "NUMBER", "REF", "REFERENCE"})) {
      sheet_.assign(found_.shipment, column, "the shipment");
    } else {
      return false;
    }
    return true;
  }

  template <class Test>
  Column first_other(const Test& test) const {
    const auto found = std::ranges::find_if(
        others_, [&](std::size_t column) { return test(Heading(sheet_.heading(column))); });
    return found == others_.end() ? std::nullopt : Column(*found);
  }

  const Sheet& sheet_;
  const DataChecks& checks_;
  StopColumns found_;
  Columns others_;
};

}  // namespace

bool names_opening(const Heading& heading) {
  if (heading.has({"NOT", "NO"}) && heading.has({"BEFORE", "AFTER"})) return heading.has({"BEFORE"});
  // As in "Open until" and "Latest start".
  return heading.has(kOpening) && (!heading.has(kClosing) || heading.has({"EARLIEST"}));
}

bool names_closing(const Heading& heading) {
  return (heading.has(kOpening) || heading.has(kClosing)) && !names_opening(heading);
}

std::optional<RowType> parse_row_type(std::string_view cell) {
  const std::string word = heading_key(cell);
  const auto is_one_of = [&](Keywords words) { return std::ranges::count(words, word) > 0; };
  if (is_one_of({"DELIVERY", "DELIVER", "DROP", "DROPOFF", "D"})) return RowType::kDelivery;
  if (is_one_of({"PICKUP", "COLLECTION", "COLLECT", "RETURN", "P"})) return RowType::kPickup;
  if (is_one_of({"DEPOT", "WAREHOUSE"})) return RowType::kBase;
  return std::nullopt;
}

int count_stop_headings(const Row& row) {
  if (geo::names_coordinates(row)) return kProofOfHeader;
  return static_cast<int>(std::ranges::count_if(row.cells, [](std::string_view cell) {
    const Heading heading(cell);
    return heading.is_only({"ID", "NAME", "ADDRESS", "CUSTOMER", "ORDER", "DEMAND", "WEIGHT", "KG", "VOLUME",
                            "PRIORITY"}) ||
           heading.is_only(kService) || heading.is_only(kOpening) || heading.is_only(kClosing) ||
           heading.is_only(kSpan);
  }));
}

Columns flag_columns(const Sheet& sheet) {
  Columns found;
  for (std::size_t column = 0; column < sheet.width(); ++column) {
    const bool is_worded =
        sheet.any_cell(column, [](std::string_view cell) { return is_flag(cell) && !is_number(cell); });
    const bool may_count = quantity_of(sheet.heading(column)) ||
                           Heading(sheet.heading(column)).has({"ID", "NAME", "TYPE", "START", "END"});
    if (is_worded ? !Heading(sheet.heading(column)).has({"NAME"})
                  : !may_count && sheet.is_column_of(column, is_flag))
      found.push_back(column);
  }
  return found;
}

StopColumns find_stop_columns(const Sheet& sheet, const Columns& coordinates, const DataChecks& checks) {
  Classifier classifier(sheet, checks);
  for (std::size_t column = 0; column < sheet.width(); ++column) {
    if (std::ranges::count(coordinates, column) == 0) classifier.classify(column);
  }
  return classifier.finish();
}

std::string describe(const Sheet& sheet, const StopColumns& columns) {
  std::vector<std::string> parts;
  const auto add = [&](const char* meaning, const std::vector<Column>& found) {
    std::vector<std::string> headings;
    for (const Column& column : found) {
      if (column) headings.push_back(quote(sheet.heading(*column)));
    }
    if (!headings.empty()) parts.push_back(fmt::format("{} in {}", meaning, fmt::join(headings, ", ")));
  };
  std::vector<Column> deliveries;
  std::vector<Column> pickups;
  for (const LoadColumns& load : columns.loads) {
    deliveries.push_back(load.delivery);
    pickups.push_back(load.pickup);
  }
  std::vector<Column> windows;
  for (const Columns& each : {columns.opens, columns.closes, columns.windows})
    windows.insert(windows.end(), each.begin(), each.end());
  add("loads", deliveries);
  add("collections", pickups);
  add("windows", windows);
  add("work", {columns.setup, columns.service});
  add("rules", {columns.type, columns.shipment, columns.release, columns.skills, columns.priority,
                columns.prize, columns.locked});
  add("needs", {columns.needs.begin(), columns.needs.end()});
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace Atoll::vrp
