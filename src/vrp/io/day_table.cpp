#include "vrp/io/day_table.hpp"

#include <fmt/core.h>

#include <set>

#include "engine/checks.hpp"
#include "geo/checks.hpp"
#include "geo/io/coordinate_columns.hpp"
#include "geo/io/formats.hpp"
#include "geo/io/geojson_positions.hpp"
#include "io/input_file.hpp"
#include "io/spelling.hpp"
#include "vrp/io/stop_table.hpp"
#include "vrp/rich/checks.hpp"

namespace Atoll::vrp {
namespace {

// With room for depots.
constexpr std::size_t kMaxRows = 2 * Day::kMaxStops;

class TableDay {
 public:
  TableDay(std::string_view text, const std::filesystem::path& file, const TableSettings& settings,
           const geo::ReadOptions& options)
      : settings_(settings), options_(options), sheet_(text, file, count_stop_headings, kMaxRows, options) {
    labelled_.format = DayFormat::kTable;
    if (settings.vehicles) {
      std::vector<std::string> needs;
      for (const std::size_t column : flag_columns(sheet_)) needs.emplace_back(sheet_.heading(column));
      fleet_ = parse_vehicle_table(settings.vehicles->text, settings.vehicles->file, needs, options);
    } else {
      fleet_.rows.emplace_back().count = settings.count.value_or(static_cast<int>(sheet_.rows().size()));
      fleet_.rows[0].vehicle.max_reloads = 0;
    }
  }

  LabelledDay read() {
    read_coordinates();
    columns_ = find_stop_columns(sheet_, coordinates_, options_.checks);
    dimensions_ = match_capacities(sheet_, columns_.loads, settings_.capacity, fleet_, options_.checks);
    columns_.loads.clear();
    for (const Dimension& dimension : dimensions_) columns_.loads.push_back(dimension.columns);
    const std::vector<int> known = skills_.numbers_of(fleet_.skills);
    std::ranges::copy_if(flag_columns(sheet_), std::back_inserter(columns_.needs), [&](std::size_t column) {
      return std::ranges::count(known, skills_.numbers_of({std::string(sheet_.heading(column))}).front()) > 0;
    });
    labelled_.reading = describe(sheet_, columns_);
    if (!fleet_.unread.empty()) labelled_.reading += "; nothing in the vehicles' " + fleet_.unread;
    rows_ = read_stop_rows(sheet_, columns_, dimensions_, skills_);
    for (const Dimension& dimension : dimensions_) {
      check_units(sheet_, dimension, fleet_);
      const std::string unit =
          sheet_.unit_of(dimension.columns.delivery.value_or(dimension.columns.pickup.value_or(0)));
      labelled_.dimensions.push_back(unit.empty() ? dimension.columns.name : unit);
    }
    day().dimensions = static_cast<int>(dimensions_.size());
    for (std::size_t row = 0; points_ && row < rows_.size(); ++row)
      rows_[row].label.position =
          labelled_.is_on_globe ? geo::geojson_position(points_->shown[row]) : points_->shown[row];

    for (const VehicleRow& row : fleet_.rows) add_vehicles(row);
    add_stops();
    day() = rich::checked_day(std::move(day()));
    return std::move(labelled_);
  }

 private:
  Day& day() { return labelled_.day; }

  // Beside loads or a matrix, columns of numbers are coordinates only if they are headed so.
  void read_coordinates() {
    const Table& table = sheet_.table();
    const bool has_points = std::ranges::any_of(
        sheet_.rows().front().cells, [](std::string_view cell) { return parse_point(cell).has_value(); });
    const bool are_named = geo::names_coordinates(table.header()) || !options_.columns.empty() || has_points;
    if (!are_named && settings_.matrix) return;
    if (!are_named && sheet_.width() > 0) {
      table.fail(table.header(), fmt::format("no columns are headed lat and lon, or x and y; add them, or "
                                             "give {}. Atoll looks up no addresses",
                                             options_.key("matrix")));
    }
    coordinates_ = geo::find_coordinates(table, sheet_.rows(), options_).axes;
    geo::Places& points = points_.emplace(geo::read_point_table(table, options_).places);
    if (std::cmp_not_equal(points.size, sheet_.rows().size()))
      table.fail(sheet_.rows().front(), "a row is no stop; give a header, and then one stop a row");
    geo::check_points(points, points.metric(), options_.checks, "vrp");
    labelled_.is_on_globe = points.norm == geo::Norm::kSphere;
  }

  // The row of that name or id, which thereby becomes a depot.
  int depot_named(const std::string& name) {
    std::vector<int> found;
    const std::string wanted = folded(key_of(name));
    for (const StopRow& row : rows_) {
      if (folded(row.label.key) == wanted || folded(row.label.description) == wanted)
        found.push_back(row.stop.place);
    }
    if (found.size() != 1)
      throw InputError(fmt::format("{} rows of the stops are called {}; name one by its name or id",
                                   found.size(), quote(name)));
    return as_depot(found[0]);
  }

  int as_depot(int row) {
    Day::Stop& stop = rows_[row].stop;
    if (has_load(stop))
      sheet_.table().fail(sheet_.rows()[row],
                          "this row is a depot, but has a load; remove that, or name another depot");
    stop.kind = Day::Kind::kReload;
    return row;
  }

  static bool has_load(const Day::Stop& stop) {
    const auto is_some = [](double amount) { return amount > 0; };
    return std::ranges::any_of(stop.delivery, is_some) || std::ranges::any_of(stop.pickup, is_some);
  }

  // By the key, or else the one row that is typed or named as a depot, or else the first if that may be one.
  int usual_depot() {
    if (usual_depot_) return *usual_depot_;
    if (!settings_.depot.empty())
      return usual_depot_.emplace(blaming("vrp.depot", [&] { return depot_named(settings_.depot); }));
    std::vector<int> typed;
    std::vector<int> named;
    for (const StopRow& row : rows_) {
      if (row.type == RowType::kBase) typed.push_back(row.stop.place);
      if (!has_load(row.stop) &&
          Heading(row.label.description + ' ' + row.label.key).has({"DEPOT", "WAREHOUSE"}))
        named.push_back(row.stop.place);
    }
    const std::vector<int>& found = typed.empty() ? named : typed;
    refuse_if(found.size() > 1, "vrp.depot",
              "several rows seem to be depots; name one, or give each vehicle its own in a table");
    refuse_if(found.empty() && has_load(rows_[0].stop), "vrp.depot",
              "the first row has a load, so it is no depot; name the row at which the vehicles start");
    // Without loads, nothing else tells a customer from a depot.
    const bool is_doubtful =
        found.empty() ? !rows_[0].stop.windows.empty()
                      : typed.empty() && found[0] > 0 &&
                            !Heading(rows_[found[0]].label.description).is_only({"DEPOT", "WAREHOUSE"});
    refuse_if(dimensions_.empty() && is_doubtful, "vrp.depot", "no row is plainly the depot; name it");
    const int row = as_depot(found.empty() ? 0 : found[0]);
    labelled_.reading += "; the depot is " + rows_[row].stop.name;
    return usual_depot_.emplace(row);
  }

  bool needs_times() const {
    return columns_.has_times() || !settings_.shift.empty() ||
           std::ranges::any_of(fleet_.rows, [](const VehicleRow& row) {
             const Day::Vehicle& vehicle = row.vehicle;
             return row.shift || row.reload_time || !vehicle.breaks.empty() ||
                    vehicle.costs.per_work_time > 0 ||
                    std::min(vehicle.max_duration, vehicle.max_travel_time) < kUnlimited;
           });
  }

  // The key's, or else that of the first vehicle that has one.
  std::optional<double> usual_speed() const {
    const auto has_speed = [](const VehicleRow& row) { return row.speed.has_value(); };
    if (settings_.speed || std::ranges::none_of(fleet_.rows, has_speed)) return settings_.speed;
    refuse_if(!std::ranges::all_of(fleet_.rows, has_speed), "vrp.speed",
              "some vehicles have no speed of their own; give one for them");
    return fleet_.rows[0].speed;
  }

  Day::Profile profile_of(TravelMatrix matrix) {
    MatrixRows known{static_cast<int>(rows_.size()), {}, labelled_.is_on_globe ? &points_.value() : nullptr};
    for (const Column& column : {columns_.id, columns_.name}) {
      if (!column) continue;
      std::vector<std::string>& names = known.names.emplace_back();
      for (const Row& row : sheet_.rows()) names.emplace_back(row[*column]);
    }
    return travel_by(std::move(matrix), known, settings_.matrix_unit, usual_speed(), options_.checks,
                     labelled_);
  }

  Day::Profile usual_profile() {
    if (settings_.matrix) {
      TravelMatrix matrix = settings_.matrix(static_cast<int>(rows_.size()));
      return blaming("vrp.matrix", [&] { return profile_of(std::move(matrix)); });
    }
    if (const std::optional<double> speed = usual_speed())
      return estimated_travel(points_.value(), *speed, labelled_);
    refuse_if(
        needs_times(), "vrp.speed",
        fmt::format("the day has times, so it needs travel times; give the km/h to estimate them with, or {}",
                    options_.key("matrix")));
    // The cost is then the distance, in kilometres on the globe.
    labelled_.has_metres = labelled_.is_on_globe;
    const auto places = std::make_shared<const geo::Places>(points_.value());
    return {{places}, Day::Legs{places, LegRounding::kNone, labelled_.has_metres ? kKilometre : 1}};
  }

  // `path` is relative to the table of vehicles, and empty for the usual one.
  int profile_for(const std::string& path) {
    const auto [known, is_new] = profiles_.emplace(path, profiles_.size());
    if (is_new && path.empty()) day().profiles.push_back(usual_profile());
    if (is_new && !path.empty()) {
      const std::filesystem::path file = settings_.vehicles.value().file.parent_path() / path;
      TravelMatrix matrix =
          parse_travel_matrix(read_bytes(file), file, static_cast<int>(rows_.size()), options_);
      day().profiles.push_back(with_origin(file, [&] { return profile_of(std::move(matrix)); }));
    }
    return known->second;
  }

  Day::Window shift_of(const VehicleRow& row, const Day::Vehicle& vehicle) const {
    Day::Window shift = row.shift.value_or(Day::Window());
    if (!row.shift && !settings_.shift.empty()) {
      const std::vector<Day::Window> spans =
          blaming("vrp.shift", [&] { return ClockReader().windows(settings_.shift); });
      refuse_if(spans.size() != 1, "vrp.shift", "give one span, as in 8:00-17:00");
      shift = spans[0];
    }
    for (const std::optional<int>& depot : {vehicle.start, vehicle.end}) {
      if (depot && rows_[*depot].stop.windows.size() > 1)
        sheet_.table().fail(sheet_.rows()[*depot],
                            "a depot may have only one window; give the vehicles a break");
    }
    if (vehicle.start && !rows_[*vehicle.start].stop.windows.empty())
      shift.opens = std::max(shift.opens, rows_[*vehicle.start].stop.windows[0].opens);
    if (vehicle.end && !rows_[*vehicle.end].stop.windows.empty())
      shift.closes = std::min(shift.closes, rows_[*vehicle.end].stop.windows[0].closes);
    return shift;
  }

  Day::Vehicle vehicle_of(const VehicleRow& row) {
    Day::Vehicle vehicle = row.vehicle;
    const auto place_named = [&](const std::string& name) {
      return name.empty() ? std::nullopt
                          : std::optional(with_origin(row.origin, [&] { return depot_named(name); }));
    };
    vehicle.start = row.start ? place_named(*row.start) : usual_depot();
    vehicle.end = row.end ? place_named(*row.end) : vehicle.start ? vehicle.start : usual_depot();
    vehicle.profile = profile_for(row.matrix);
    if (row.speed) vehicle.speed *= *row.speed / usual_speed().value();
    vehicle.shift = shift_of(row, vehicle);
    vehicle.skills = skills_.numbers_of(row.skills);
    for (const Dimension& dimension : dimensions_) {
      const std::optional<double> own =
          dimension.capacity ? row.capacities[*dimension.capacity] : std::nullopt;
      if (!own && !dimension.usual_capacity)
        throw InputError(row.origin, fmt::format("this vehicle has no capacity for {}; give one, or 0",
                                                 dimension.columns.name));
      vehicle.capacity.push_back(own.value_or(dimension.usual_capacity.value_or(0)));
    }
    // In the plane, the unit of the coordinates stands for the kilometre.
    if (!labelled_.has_metres) {
      vehicle.max_distance /= kKilometre;
      vehicle.costs.per_distance *= kKilometre;
    }
    if (vehicle.max_reloads > 0) {
      const int depot = vehicle.start ? *vehicle.start : usual_depot();
      const double service = row.reload_time.value_or(rows_[depot].stop.work.service);
      vehicle.depots = {
          reloads_.emplace(std::pair(depot, service), rows_.size() + reloads_.size()).first->second};
    }
    return vehicle;
  }

  void add_vehicles(const VehicleRow& row) {
    // Its depots are no customers, even if it stays at home.
    for (const std::optional<std::string>& name : {row.start, row.end}) {
      if (name && !name->empty()) with_origin(row.origin, [&] { return depot_named(*name); });
    }
    if (row.count == 0) return;

    Day::Vehicle vehicle = vehicle_of(row);
    const auto label_of = [&](std::optional<int> place) { return place ? rows_[*place].label : Label(); };
    for (int copy = 1; copy <= row.count && day().vehicles.size() <= Day::kMaxVehicles; ++copy) {
      const std::size_t id = day().vehicles.size() + 1;
      const std::string name = row.name.empty() ? fmt::format("Vehicle {}", id)
                               : row.count > 1  ? fmt::format("{} {}", row.name, copy)
                                                : row.name;
      vehicle.name = name;
      for (int repeat = 2; !vehicle_names_.insert(vehicle.name).second; ++repeat)
        vehicle.name = fmt::format("{} ({})", name, repeat);
      VehicleLabels& labels = labelled_.vehicles.emplace_back(
          VehicleLabels{{id, vehicle.name}, label_of(vehicle.start), label_of(vehicle.end)});
      for (std::size_t index = 1; index <= vehicle.breaks.size(); ++index)
        labels.breaks.push_back({index, "Break"});
      day().vehicles.push_back(vehicle);
    }
  }

  // The rows, and then the reloads.
  void add_stops() {
    std::vector<int> order = pair_shipments(sheet_, columns_, rows_);
    order.resize(order.size() + reloads_.size());
    for (const auto& [reload, index] : reloads_) order[index] = reload.first;
    for (const int row : order) {
      day().stops.push_back(rows_[row].stop);
      labelled_.stops.push_back(rows_[row].label);
    }
    for (const auto& [reload, index] : reloads_) day().stops[index].work = {0, reload.second};
    for (std::size_t column = 0; column < sheet_.width(); ++column) {
      if (column == columns_.name || sheet_.heading(column).empty() ||
          std::ranges::count(coordinates_, column) > 0)
        continue;
      geo::ExtraColumn& kept =
          labelled_.columns.emplace_back(geo::ExtraColumn{std::string(sheet_.heading(column)), {}});
      for (const int row : order) kept.cells.emplace_back(sheet_.rows()[row][column]);
    }
  }

  const TableSettings& settings_;
  const geo::ReadOptions& options_;
  Sheet sheet_;
  VehicleTable fleet_;
  Columns coordinates_;
  std::optional<geo::Places> points_;
  StopColumns columns_;
  std::vector<Dimension> dimensions_;
  Skills skills_;
  std::vector<StopRow> rows_;
  std::optional<int> usual_depot_;
  std::map<std::string, int> profiles_;
  std::map<std::pair<int, double>, int> reloads_;  // the stop for each depot's row and time of service
  std::set<std::string> vehicle_names_;
  LabelledDay labelled_;
};

}  // namespace

LabelledDay parse_day_table(std::string_view text, const std::filesystem::path& file,
                            const TableSettings& settings, const geo::ReadOptions& options) {
  LabelledDay labelled = TableDay(text, file, settings, options).read();
  if (labelled.reading.starts_with("; ")) labelled.reading.erase(0, 2);
  return labelled;
}

}  // namespace Atoll::vrp
