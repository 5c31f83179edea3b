#include "vrp/io/vroom_input.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "engine/checks.hpp"
#include "support/text.hpp"
#include "vrp/io/clock.hpp"
#include "vrp/io/json_fields.hpp"
#include "vrp/rich/checks.hpp"

namespace Atoll::vrp {
namespace {

const Keywords kJobKeys{"id",      "description",    "location",         "location_index", "setup",
                        "service", "setup_per_type", "service_per_type", "amount",         "delivery",
                        "pickup",  "skills",         "priority",         "time_windows"};
const Keywords kShipmentStepKeys{"id",      "description",    "location",         "location_index", "setup",
                                 "service", "setup_per_type", "service_per_type", "time_windows"};
const Keywords kVehicleKeys{
    "id",        "profile",      "description", "start",           "start_index",  "end",
    "end_index", "capacity",     "costs",       "skills",          "type",         "time_window",
    "breaks",    "speed_factor", "max_tasks",   "max_travel_time", "max_distance", "steps"};

// Clients write numbers such as 999999999 where there is no road. No real leg has so many seconds or metres.
constexpr double kLeastFiller = 1e8;

// A null is a missing road too, as OSRM writes it.
Day::Legs legs_in(const JsonFields& parent, const char* key) {
  const Json& rows = parent.list(key);
  if (rows.empty() || rows.size() > geo::kMaxMatrixPlaces)
    parent.fail(key, fmt::format("needs 1 to {} rows", geo::kMaxMatrixPlaces));
  if (std::ranges::any_of(rows,
                          [&](const Json& row) { return !row.is_array() || row.size() != rows.size(); }))
    parent.fail(key, "is not square");
  std::vector<double> legs;
  legs.reserve(rows.size() * rows.size());
  for (const Json& row : rows) {
    for (const Json& leg : row) {
      const bool is_filler =
          leg.is_number() && leg.get<double>() >= kLeastFiller && std::string_view(key) != "costs";
      legs.push_back(leg.is_null() || is_filler ? geo::kNoRoad : parent.number_in(leg, key));
    }
  }
  return {std::make_shared<const geo::Places>(
      geo::places_from_matrix(static_cast<int>(rows.size()), std::move(legs)))};
}

class VroomReader {
 public:
  VroomReader(const Json& document, std::optional<double> speed, const DataChecks& checks)
      : input_(document, "", {"jobs", "shipments", "vehicles", "matrices", "matrix"}),
        has_matrices_(input_.has("matrices") || input_.has("matrix")) {
    refuse_if(has_matrices_ && speed, "vrp.speed", "the input has its own travel times; remove it");
    if (!has_matrices_ && !speed) {
      throw InputError(fmt::format(
          "there are no `matrices`, and Atoll calls no routing server; add them, or give the km/h to "
          "estimate with, as in {}",
          checks.setting("vrp.speed", "30")));
    }
    speed_ = speed.value_or(0);
    labelled_.format = DayFormat::kVroom;
    labelled_.is_on_globe = labelled_.has_seconds = labelled_.has_metres = true;
  }

  LabelledDay read() {
    const std::vector<JsonFields> vehicles = input_.children("vehicles", kVehicleKeys);
    for (const JsonFields& vehicle : vehicles) add_vehicle(vehicle);
    for (const JsonFields& job : input_.children("jobs", kJobKeys)) add_job(job);
    for (const JsonFields& shipment :
         input_.children("shipments", {"pickup", "delivery", "amount", "skills", "priority"}))
      add_shipment(shipment);
    for (const JsonFields& vehicle : vehicles) add_steps(vehicle);
    if (!has_matrices_)
      day().profiles = {estimated_travel(geo::places_from_latlon(degrees_), speed_, labelled_)};
    day() = rich::checked_day(std::move(day()));
    for (int dimension = 1; dimension <= day().dimensions; ++dimension)
      labelled_.dimensions.push_back(day().dimensions > 1 ? std::to_string(dimension) : "");
    return std::move(labelled_);
  }

 private:
  Day& day() { return labelled_.day; }

  // A place by its index, or without matrices by its coordinates. Its position goes into the label.
  std::optional<int> place_in(const JsonFields& fields, const char* key, const char* index_key,
                              Label& label) {
    label.position = fields.position(key);
    if (has_matrices_ && (label.position || fields.has(index_key)))
      return static_cast<int>(std::min<std::uint64_t>(fields.id(index_key), geo::kMaxPlaces));
    if (fields.has(index_key)) fields.fail(index_key, "needs `matrices`");
    if (!label.position) return std::nullopt;
    const auto [known, is_new] =
        places_.emplace(std::pair(label.position->x, label.position->y), places_.size());
    if (is_new) degrees_.push_back({label.position->y, label.position->x});
    return known->second;
  }

  int profile_of(const JsonFields& vehicle) {
    const std::string name = vehicle.text("profile", "car");
    if (!has_matrices_) return 0;
    const auto [known, is_new] = profiles_.emplace(name, profiles_.size());
    if (!is_new) return known->second;
    if (input_.has("matrices") && input_.has("matrix"))
      input_.fail("matrix", "stands beside `matrices`; keep one");
    if (input_.has("matrix") ? name != "car" : !input_.at("matrices").contains(name))
      vehicle.fail("profile", fmt::format("is {}, for which `matrices` has nothing", quote(name)));
    if (input_.has("matrix")) {
      day().profiles.push_back({legs_in(input_, "matrix")});
      return known->second;
    }
    const JsonFields matrices(input_.at("matrices").at(name), "matrices." + name,
                              {"durations", "distances", "costs"});
    Day::Profile& profile = day().profiles.emplace_back(Day::Profile{legs_in(matrices, "durations")});
    if (matrices.has("distances")) profile.distances = legs_in(matrices, "distances");
    if (matrices.has("costs")) profile.tolls = legs_in(matrices, "costs");
    return known->second;
  }

  std::vector<int> skills_in(const JsonFields& fields) {
    std::vector<int> numbers;
    for (const Json& skill : fields.list("skills"))
      numbers.push_back(skills_.emplace(fields.id_in(skill, "skills"), skills_.size()).first->second);
    return numbers;
  }

  std::vector<double> load_in(const JsonFields& fields, const char* key) {
    std::vector<double> load = fields.numbers(key);
    if (fields.has(key) && std::ssize(load) != day().dimensions)
      fields.fail(key, fmt::format("has {} numbers, and the first vehicle's capacity {}", load.size(),
                                   day().dimensions));
    return load;
  }

  Day::Costs costs_of(const JsonFields& vehicle, bool has_tolls) const {
    const Json none = Json::object();
    const JsonFields costs(vehicle.has("costs") ? vehicle.at("costs") : none, vehicle.path_to("costs"),
                           {"fixed", "per_hour", "per_task_hour", "per_km"});
    const double hourly = costs.number("per_hour", kHour);
    if (has_tolls && (hourly != kHour || costs.number("per_km", 0) > 0))
      vehicle.fail("costs", "has per_hour or per_km, and its profile a matrix of costs; keep one");
    return {costs.number("fixed", 0), has_tolls ? 0 : hourly / kHour, costs.number("per_km", 0) / kKilometre,
            costs.number("per_task_hour", 0) / kHour, has_tolls ? 1.0 : 0.0};
  }

  void add_vehicle(const JsonFields& fields) {
    VehicleLabels labels{{fields.id("id"), fields.text("description")}};
    if (day().vehicles.empty()) day().dimensions = static_cast<int>(fields.list("capacity").size());
    if (!indices_.emplace(std::pair("vehicle", labels.own.id), 0).second)
      fields.fail("id", "is another vehicle's too");
    Day::Vehicle vehicle{.name = fmt::format("vehicle {}", labels.own.id),
                         .start = place_in(fields, "start", "start_index", labels.start),
                         .end = place_in(fields, "end", "end_index", labels.end),
                         .profile = profile_of(fields),
                         .speed = fields.number("speed_factor", 1),
                         .capacity = load_in(fields, "capacity"),
                         .skills = skills_in(fields),
                         .max_stops = fields.number("max_tasks", kUnlimited),
                         .max_travel_time = fields.number("max_travel_time", kUnlimited),
                         .max_distance = fields.number("max_distance", kUnlimited)};
    if (std::ssize(vehicle.capacity) != day().dimensions)
      fields.fail("capacity", "is missing, and the first vehicle has one");
    if (fields.has("type"))
      vehicle.crew = crews_.emplace(fields.text("type"), crews_.size() + 1).first->second;
    if (fields.has("time_window")) vehicle.shift = fields.window_in(fields.at("time_window"), "time_window");
    vehicle.costs = costs_of(fields, has_matrices_ && day().profiles[vehicle.profile].tolls);

    std::vector<std::pair<Day::Break, Label>> breaks;
    for (const JsonFields& rest :
         fields.children("breaks", {"id", "time_windows", "service", "description"})) {
      if (std::ranges::any_of(breaks, [&](const auto& other) { return other.second.id == rest.id("id"); }))
        rest.fail("id", "is another break's too");
      breaks.push_back({{rest.windows("time_windows"), rest.number("service", 0)},
                        {rest.id("id"), rest.text("description")}});
      if (breaks.size() > Day::kMaxBreaks) break;
    }
    std::ranges::stable_sort(breaks, {}, [](const auto& each) {
      const std::vector<Day::Window>& windows = each.first.windows;
      return windows.empty() ? kUnlimited : std::ranges::min(windows, {}, &Day::Window::opens).opens;
    });
    for (auto& [rest, label] : breaks) {
      vehicle.breaks.push_back(std::move(rest));
      labels.breaks.push_back(std::move(label));
    }
    day().vehicles.push_back(std::move(vehicle));
    labelled_.vehicles.push_back(std::move(labels));
  }

  void read_work_by_crew(const JsonFields& fields, Day::Stop& stop) const {
    for (const auto& [key, time] :
         {std::pair("setup_per_type", &Day::Work::setup), {"service_per_type", &Day::Work::service}}) {
      if (!fields.has(key)) continue;
      if (!fields.at(key).is_object()) fields.fail(key, "is no object");
      stop.work_by_crew.resize(crews_.size(), stop.work);
      for (const auto& item : fields.at(key).items()) {
        const double value = fields.number_in(item.value(), key);
        if (const auto crew = crews_.find(item.key()); crew != crews_.end())
          stop.work_by_crew[crew->second - 1].*time = value;
      }
    }
  }

  Day::Stop& add_stop(const JsonFields& fields, Day::Kind kind, const std::string& type) {
    Label label{fields.id("id"), fields.text("description"), {}, std::to_string(fields.id("id"))};
    if (!indices_.emplace(std::pair(type, label.id), day().stops.size()).second)
      fields.fail("id", "is another " + type + "'s too");
    const std::optional<int> place = place_in(fields, "location", "location_index", label);
    if (!place) fields.fail(has_matrices_ ? "location_index" : "location", "is missing");
    Day::Stop& stop =
        day().stops.emplace_back(Day::Stop{kind,
                                           fmt::format("{} {}", type, label.id),
                                           *place,
                                           fields.windows("time_windows"),
                                           {fields.number("setup", 0), fields.number("service", 0)}});
    read_work_by_crew(fields, stop);
    labelled_.stops.push_back(std::move(label));
    return stop;
  }

  void read_order(const JsonFields& fields, Day::Stop& stop) {
    stop.skills = skills_in(fields);
    if (fields.has("priority") && fields.id("priority") > Day::kMaxPriority)
      fields.fail("priority", "is over 100");
    stop.priority = static_cast<int>(fields.number("priority", 0));
  }

  void add_job(const JsonFields& fields) {
    Day::Stop& stop = add_stop(fields, Day::Kind::kJob, "job");
    if (fields.has("amount") && (fields.has("delivery") || fields.has("pickup")))
      fields.fail("amount", "stands beside delivery or pickup; remove it");
    stop.delivery = load_in(fields, fields.has("amount") ? "amount" : "delivery");
    stop.pickup = load_in(fields, "pickup");
    read_order(fields, stop);
  }

  void add_shipment(const JsonFields& fields) {
    Day::Stop& pickup = add_stop(fields.child("pickup", kShipmentStepKeys), Day::Kind::kPickup, "pickup");
    pickup.pickup = load_in(fields, "amount");
    read_order(fields, pickup);
    add_stop(fields.child("delivery", kShipmentStepKeys), Day::Kind::kDelivery, "delivery");
  }

  // The keys service_at, service_after and service_before belong to VROOM's plan mode.
  void add_steps(const JsonFields& vehicle) {
    Route& route = labelled_.routes.emplace_back();
    for (const JsonFields& step : vehicle.children("steps", {"type", "id"})) {
      const std::string type = step.text("type");
      if (type == "start" || type == "end" || type == "break") continue;
      const auto found = type == "vehicle" ? indices_.end() : indices_.find({type, step.id("id")});
      if (found == indices_.end()) step.fail("id", "is that of no " + quote(type));
      if (!in_steps_.insert(found->second).second) step.fail("id", "is in an earlier step too");
      route.push_back(found->second);
    }
  }

  JsonFields input_;
  bool has_matrices_;
  double speed_ = 0;
  LabelledDay labelled_;
  std::map<std::pair<std::string, std::uint64_t>, int> indices_;  // by type and id
  std::map<std::string, int> profiles_;
  std::set<int> in_steps_;
  std::map<std::string, int> crews_;
  std::map<std::uint64_t, int> skills_;
  std::map<std::pair<double, double>, int> places_;
  std::vector<geo::Point> degrees_;  // by place, without matrices
};

}  // namespace

LabelledDay parse_vroom(std::string_view text, std::optional<double> speed, const DataChecks& checks) {
  LabelledDay labelled;
  const auto fault =
      read_json(text, [&](const Json& document) { labelled = VroomReader(document, speed, checks).read(); });
  if (fault) throw InputError(*fault + "; give VROOM's input as JSON");
  return labelled;
}

}  // namespace Atoll::vrp
