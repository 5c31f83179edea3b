#include "vrp/io/day_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "io/csv.hpp"
#include "io/headings.hpp"
#include "vrp/io/clock.hpp"
#include "vrp/io/plan_json.hpp"
#include "vrp/io/route_files.hpp"

namespace Atoll::vrp {
namespace {

using Cells = std::vector<std::string>;

std::string line_of(const Cells& cells) { return fmt::format("{}\n", fmt::join(cells, ",")); }

std::string number_text(double value) { return fmt::format("{:.13g}", std::round(value * 1e6) / 1e6 + 0.0); }

std::string time_text(double time, const LabelledDay& labelled) {
  if (labelled.format == DayFormat::kTable) return clock_text(time, true);
  return number_text(labelled.has_seconds ? std::floor(time + kDecimalError) : time);
}

bool has_times(const LabelledDay& labelled) {
  return labelled.has_seconds || labelled.format != DayFormat::kTable;
}

void add_place_headings(const LabelledDay& labelled, Cells& cells) {
  cells.insert(cells.end(), {"type", "id", "name"});
  if (is_placed(labelled))
    cells.insert(cells.end(),
                 {labelled.is_on_globe ? "latitude" : "x", labelled.is_on_globe ? "longitude" : "y"});
}

void add_place(std::string_view type, const Label& label, bool has_id, bool has_position, bool is_on_globe,
               Cells& cells) {
  cells.insert(cells.end(),
               {std::string(type), has_id ? std::to_string(label.id) : "", csv_text(label.description)});
  if (!has_position) return;
  const geo::Point point = label.position.value_or(geo::Point());
  for (const double coordinate : {is_on_globe ? point.y : point.x, is_on_globe ? point.x : point.y})
    cells.push_back(label.position ? fmt::format("{}", coordinate) : "");
}

// The input's, which must not be mistaken for those before them.
void add_input_headings(const LabelledDay& labelled, Cells& cells) {
  const Cells own = cells;
  for (const geo::ExtraColumn& column : labelled.columns) {
    const bool is_taken = std::ranges::count(own, to_upper(column.heading), to_upper) > 0;
    cells.push_back(csv_text(column.heading + (is_taken ? " (input)" : "")));
  }
}

void add_input_cells(const LabelledDay& labelled, std::optional<int> stop, Cells& cells) {
  for (const geo::ExtraColumn& column : labelled.columns)
    cells.push_back(stop ? csv_cell(column.cells[*stop]) : "");
}

std::string vehicle_name(const LabelledDay& labelled, int vehicle) {
  const Label& label = labelled.vehicles[vehicle].own;
  return labelled.format == DayFormat::kTable ? label.description : std::to_string(label.id);
}

bool is_order_stop(const rich::Step& step, const Day& day) {
  return step.kind == rich::Step::Kind::kStop && day.stops[step.index].kind != Day::Kind::kReload;
}

}  // namespace

bool is_placed(const LabelledDay& labelled) {
  return std::ranges::all_of(labelled.stops, [](const Label& label) { return label.position.has_value(); });
}

std::string format_steps(const LabelledDay& labelled, const rich::Audit& audit) {
  const Day& day = labelled.day;
  const bool has_position = is_placed(labelled);
  const bool has_distances =
      std::ranges::all_of(day.profiles, [](const Day::Profile& each) { return each.distances.has_value(); });
  Cells headings{"vehicle", "stop"};
  add_place_headings(labelled, headings);
  if (has_times(labelled)) headings.insert(headings.end(), {"arrival", "begins", "leaves"});
  if (!labelled.estimate.empty()) headings.emplace_back("times");
  if (has_distances) headings.emplace_back(labelled.has_metres ? "km" : "distance");
  for (const std::string& dimension : labelled.dimensions)
    headings.push_back(csv_text(dimension.empty() ? "load" : "load " + dimension));
  add_input_headings(labelled, headings);

  std::string text = line_of(headings);
  for (int vehicle = 0; vehicle < std::ssize(day.vehicles); ++vehicle) {
    int number = 0;
    for (const rich::Step& step : audit.timetables[vehicle].steps) {
      const bool is_stop = is_order_stop(step, day);
      Cells cells{csv_text(vehicle_name(labelled, vehicle)), is_stop ? std::to_string(++number) : ""};
      add_place(type_of(step, day), label_of(step, vehicle, labelled), step.kind == rich::Step::Kind::kStop,
                has_position, labelled.is_on_globe, cells);
      for (const double time : {step.arrival, step.begins, step.leaves()}) {
        if (has_times(labelled)) cells.push_back(time_text(time, labelled));
      }
      if (!labelled.estimate.empty()) cells.emplace_back("estimated");
      if (has_distances)
        cells.push_back(
            number_text(labelled.has_metres ? std::round(step.distance) / kKilometre : step.distance));
      for (const double load : step.load) cells.push_back(number_text(load));
      add_input_cells(labelled, is_stop ? std::optional(step.index) : std::nullopt, cells);
      text += line_of(cells);
    }
  }
  return text;
}

std::string format_left_out(const LabelledDay& labelled, const rich::Audit& audit) {
  const bool has_position = is_placed(labelled);
  Cells headings;
  add_place_headings(labelled, headings);
  headings.insert(headings.end(), {"reason", "explanation"});
  add_input_headings(labelled, headings);
  std::string text = line_of(headings);
  for (const LeftOut& order : audit.plan.left_out) {
    for (const int stop : rich::stops_of(order.stop, labelled.day)) {
      Cells cells;
      add_place(type_of(labelled.day.stops[stop]), labelled.stops[stop], true, has_position,
                labelled.is_on_globe, cells);
      cells.insert(cells.end(), {std::string(rich::code_of(order.reason)),
                                 csv_text(std::string(rich::words_of(order.reason)))});
      add_input_cells(labelled, stop, cells);
      text += line_of(cells);
    }
  }
  return text;
}

std::string format_day_geojson(const LabelledDay& labelled, const rich::Audit& audit) {
  Cells features;
  const auto add = [&](const std::string& geometry, const Json& properties) {
    features.push_back(fmt::format(R"({{"type":"Feature","geometry":{},"properties":{}}})", geometry,
                                   json_text(properties)));
  };
  for (int vehicle = 0; vehicle < std::ssize(labelled.vehicles); ++vehicle) {
    std::vector<geo::Point> line;
    int number = 0;
    for (const rich::Step& step : audit.timetables[vehicle].steps) {
      const Label& label = label_of(step, vehicle, labelled);
      if (!label.position) continue;
      line.push_back(*label.position);
      Json properties{{"vehicle", vehicle_name(labelled, vehicle)},
                      {"type", type_of(step, labelled.day)},
                      {"name", label.description}};
      if (is_order_stop(step, labelled.day)) properties.update({{"stop", ++number}, {"id", label.id}});
      if (has_times(labelled)) properties["arrival"] = time_text(step.arrival, labelled);
      if (!labelled.estimate.empty()) properties["times"] = "estimated";
      add(point_geometry(*label.position), properties);
    }
    if (line.size() > 1)
      add(line_geometry(line), {{"vehicle", vehicle_name(labelled, vehicle)}, {"stops", number}});
  }
  for (const LeftOut& order : audit.plan.left_out) {
    for (const int stop : rich::stops_of(order.stop, labelled.day)) {
      const Label& label = labelled.stops[stop];
      add(point_geometry(label.position.value()), {{"type", "unassigned"},
                                                   {"name", label.description},
                                                   {"id", label.id},
                                                   {"reason", rich::code_of(order.reason)}});
    }
  }
  return fmt::format("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n",
                     fmt::join(features, ",\n"));
}

}  // namespace Atoll::vrp
