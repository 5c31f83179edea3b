// Fleets, and batches of them.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <nlohmann/json.hpp>

#include "io/input_file.hpp"
#include "python/src/calls.hpp"
#include "python/src/options.hpp"
#include "tsp/instance.hpp"
#include "vrp/api.hpp"
#include "vrp/app/input.hpp"
#include "vrp/app/plan_view.hpp"
#include "vrp/io/day_files.hpp"
#include "vrp/io/plan_json.hpp"
#include "vrp/io/vroom_input.hpp"
#include "vrp/rich/audit.hpp"

namespace Atoll::python {
namespace {

// The package holds all places as a tour's instance. A stop is a row of demand, opening, closing and service.
void make_fleet(vrp::Instance* fleet, const tsp::Instance& places, const Array<double, 2>& stops,
                double capacity, std::optional<int> vehicles) {
  if (!places.fixed_edges.empty()) throw InputError("a fleet's routes cannot have fixed edges; remove them");
  new (fleet) vrp::Instance{places, std::vector<vrp::Stop>(stops.shape(0)), capacity, vehicles};
  for (std::size_t place = 0; place < stops.shape(0); ++place)
    fleet->stops[place] = {stops(place, 0), stops(place, 1), stops(place, 2), stops(place, 3)};
}

nb::dict solve_fleet(const vrp::Instance& fleet, std::optional<vrp::Routes> initial, const nb::dict& keywords,
                     nb::handle monitor) {
  Options options = options_from(keywords, vrp::routing_keys);
  options.vrp.initial = std::move(initial);
  const VrpResult result =
      MonitorObserver(monitor).run([&](Observer& observer) { return solve(fleet, options, observer); });
  nb::dict fields;
  fields["routes"] = result.routes;
  fields["cost"] = result.cost;
  fields["run"] = run_fields(result.run);
  return fields;
}

nb::dict solve_fleets(const std::vector<vrp::Instance>& batch, const nb::dict& keywords, nb::handle monitor) {
  const Options options = options_from(keywords, vrp::routing_batch_keys);
  const VrpBatchResult result =
      MonitorObserver(monitor).run([&](Observer& observer) { return solve(batch, options, observer); });
  nb::list routes;
  std::vector<double> costs;
  for (const VrpPlan& plan : result.plans) {
    routes.append(plan.routes);
    costs.push_back(plan.cost);
  }
  nb::dict fields;
  fields["routes"] = routes;
  fields["costs"] = to_numpy(std::move(costs));
  fields["run"] = run_fields(result.run);
  return fields;
}

// What a day's arguments hold: the text of VROOM's input or of a table, and perhaps of vehicles, a matrix and
// a plan.
struct DayTexts {
  std::string stops;
  bool is_table;
  std::optional<int> count;
  std::optional<std::string> vehicles;
  std::optional<std::string> matrix;
  std::optional<std::string> initial;
};

vrp::LabelledDay read_day(const DayTexts& texts, const vrp::Settings& settings) {
  if (!texts.is_table)
    return vrp::parse_vroom(texts.stops, settings.options.vrp.speed, settings.options.data_checks());
  const geo::ReadOptions options = vrp::read_options_of(settings);
  vrp::TableSettings table = vrp::table_settings_of(settings);
  table.count = texts.count;
  if (texts.vehicles) table.vehicles = {*texts.vehicles, "vehicles"};
  if (const std::optional<std::string>& matrix = texts.matrix)
    table.matrix = [&](int rows) { return vrp::parse_travel_matrix(*matrix, "matrix", rows, options); };
  return vrp::parse_day_table(texts.stops, "stops", table, options);
}

nb::dict solve_day(std::string stops, bool is_table, std::optional<int> count,
                   std::optional<std::string> vehicles, const std::optional<nb::bytes>& matrix,
                   std::optional<std::string> initial, const nb::dict& keywords, nb::handle monitor) {
  DayTexts texts{std::move(stops), is_table, count, std::move(vehicles), {}, std::move(initial)};
  if (matrix) texts.matrix.emplace(matrix->c_str(), matrix->size());
  vrp::Settings settings;
  Keys keys = option_keys(settings.options) + vrp::routing_keys(settings);
  std::erase_if(keys, [&](const Key& key) {
    const bool applies = is_table || key.field.is_part_of(settings.options) || key.name == "vrp.locked";
    return key.role == Role::kData || key.name == "vrp.rounding" || !applies;
  });
  set_keywords(keywords, keys);
  settings.options.door = Door::kPython;

  vrp::LabelledDay labelled;
  std::string plan;
  std::string steps;
  const DayResult result = MonitorObserver(monitor).run([&](Observer& observer) {
    labelled = read_day(texts, settings);
    const auto earlier =
        texts.initial ? std::optional(vrp::NamedText{*texts.initial, "initial"}) : std::nullopt;
    vrp::start_from(earlier, settings, labelled, observer);
    DayResult solved = solve(labelled.day, settings.options, observer);
    const vrp::rich::Audit audit = vrp::rich::audit(vrp::rich::Timetabler(labelled.day), solved.routes);
    plan = json_text(vrp::plan_document(labelled, audit));
    steps = vrp::format_steps(labelled, audit);
    return solved;
  });
  nb::dict fields;
  fields["plan"] = to_str(plan);
  fields["steps"] = to_str(steps);
  fields["run"] = run_fields(result.run);
  return fields;
}

std::optional<std::string> draw_plan(const std::string& plan) {
  const std::optional<vrp::RouteMap> map = vrp::PlanView(Json::parse(plan)).map();
  return map ? std::optional(map->svg()) : std::nullopt;
}

// `places` has x and y, or the longitude and the latitude.
std::string draw_routes(const Array<double, 2>& places, const vrp::Routes& routes, bool on_globe) {
  vrp::RouteMap map{{}, {}, on_globe};
  const auto stop_at = [&](int place, std::size_t number) {
    if (place < 0 || std::cmp_greater_equal(place, places.shape(0)))
      throw nb::index_error("a route has a place that is not there");
    return vrp::MapStop{{places(place, 0), places(place, 1)}, static_cast<int>(number)};
  };
  for (const vrp::Route& route : routes) {
    std::vector<vrp::MapStop> stops{stop_at(vrp::kDepot, 0)};
    for (const int place : route) stops.push_back(stop_at(place, stops.size()));
    stops.push_back(stops.front());
    map.routes.push_back({"Route " + std::to_string(map.routes.size() + 1), std::move(stops)});
  }
  return map.svg();
}

}  // namespace

void bind_fleets(nb::module_& module) {
  using nb::arg;
  nb::class_<vrp::Instance>(module, "Fleet").def("__init__", make_fleet, arg(), arg(), arg(), arg().none());
  module.def("solve_fleet", solve_fleet, arg(), arg().none(), arg(), arg());
  module.def("solve_fleets", solve_fleets);
  module.def("solve_day", solve_day, arg(), arg(), arg().none(), arg().none(), arg().none(), arg().none(),
             arg(), arg());
  module.def("draw_plan", draw_plan);
  module.def("draw_routes", draw_routes);
  module.def("read_file", [](const std::filesystem::path& path) {
    const std::string bytes = read_bytes(path);
    return nb::bytes(bytes.data(), bytes.size());
  });
}

}  // namespace Atoll::python
