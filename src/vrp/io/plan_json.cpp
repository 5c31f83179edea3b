#include "vrp/io/plan_json.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <cmath>

namespace Atoll::vrp {
namespace {

using rich::Step;

// Without the rounding of sums, and as an integer if it is one.
Json tidy(double value) {
  constexpr double kDigits = 1e6;
  constexpr double kExactIntegers = 1e15;
  const double rounded =
      std::abs(value) < kExactIntegers / kDigits ? std::round(value * kDigits) / kDigits : value;
  return rounded == std::trunc(rounded) && std::abs(rounded) < kExactIntegers
             ? Json(static_cast<std::int64_t>(rounded))
             : Json(rounded);
}

Json tidy(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(tidy(value));
  return list;
}

// Of a route, or of all.
struct Sums {
  double cost = 0;
  double setup = 0;
  double service = 0;
  double duration = 0;
  double waiting = 0;
  double distance = 0;
  int priority = 0;
  std::vector<double> delivery;
  std::vector<double> pickup;
};

class PlanWriter {
 public:
  PlanWriter(const LabelledDay& labelled, const rich::Audit& audit)
      : labelled_(labelled),
        day_(labelled.day),
        audit_(audit),
        all_(no_sums()),
        has_distances_(std::ranges::all_of(
            day_.profiles, [](const Day::Profile& each) { return each.distances.has_value(); })) {}

  Json write() {
    Json routes = Json::array();
    for (int vehicle = 0; vehicle < std::ssize(day_.vehicles); ++vehicle) {
      if (!audit_.timetables[vehicle].steps.empty()) routes.push_back(route_of(vehicle));
    }
    Json unassigned = Json::array();
    for (const LeftOut& order : audit_.plan.left_out) {
      for (const int stop : rich::stops_of(order.stop, day_)) {
        Json& entry = unassigned.emplace_back(
            Json{{"id", labelled_.stops[stop].id}, {"type", type_of(day_.stops[stop])}});
        describe_stop(stop, entry);
        entry["reason"] = rich::code_of(order.reason);
        entry["explanation"] = rich::words_of(order.reason);
      }
    }
    all_.cost = cost(audit_.plan.cost);
    Json summary{{"routes", routes.size()}, {"unassigned", unassigned.size()}};
    summary.update(fields_of(all_));
    Json document{{"code", 0},
                  {"summary", std::move(summary)},
                  {"unassigned", std::move(unassigned)},
                  {"routes", std::move(routes)}};
    if (labelled_.format != DayFormat::kVroom || !labelled_.estimate.empty()) document["atoll"] = legend();
    return document;
  }

 private:
  Sums no_sums() const {
    return {.delivery = std::vector<double>(day_.dimensions), .pickup = std::vector<double>(day_.dimensions)};
  }

  // VROOM's are whole. Rounded down, no time leaves its window or comes before the one that it follows.
  double time(double value) const {
    return labelled_.has_seconds ? std::floor(value + kDecimalError) : value;
  }
  double distance(double value) const { return labelled_.has_metres ? std::round(value) : value; }
  double cost(double value) const {
    return labelled_.format == DayFormat::kVroom ? std::round(value) : value;
  }

  Json legend() const {
    Json headings = Json::array();
    for (const geo::ExtraColumn& column : labelled_.columns) headings.push_back(column.heading);
    Json legend{{"time", labelled_.has_seconds                   ? "seconds"
                         : labelled_.format == DayFormat::kTable ? "none"
                                                                 : "units"},
                {"distance", labelled_.has_metres ? "metres" : "units"},
                {"on_globe", labelled_.is_on_globe},
                {"dimensions", labelled_.dimensions},
                {"columns", std::move(headings)}};
    if (!labelled_.estimate.empty()) legend["estimate"] = labelled_.estimate;
    return legend;
  }

  void locate(const Label& label, std::optional<int> place, Json& entry) const {
    if (label.position) entry["location"] = {label.position->x, label.position->y};
    if (place && (labelled_.format != DayFormat::kVroom || labelled_.estimate.empty()))
      entry["location_index"] = *place;
  }

  void describe_stop(int stop, Json& entry) const {
    const Label& label = labelled_.stops[stop];
    if (!label.description.empty()) entry["description"] = label.description;
    locate(label, day_.stops[stop].place, entry);
    if (labelled_.format != DayFormat::kTable) return;
    entry["key"] = label.key;
    Json& cells = entry["cells"] = Json::array();
    for (const geo::ExtraColumn& column : labelled_.columns) cells.push_back(column.cells[stop]);
  }

  Json fields_of(const Sums& sums) const {
    Json fields{{"cost", tidy(sums.cost)}};
    if (day_.dimensions > 0)
      fields.update({{"delivery", tidy(sums.delivery)},
                     {"amount", tidy(sums.delivery)},
                     {"pickup", tidy(sums.pickup)}});
    fields.update({{"setup", tidy(sums.setup)},
                   {"service", tidy(sums.service)},
                   {"duration", tidy(sums.duration)},
                   {"waiting_time", tidy(sums.waiting)},
                   {"priority", sums.priority}});
    if (has_distances_) fields["distance"] = tidy(sums.distance);
    fields["violations"] = Json::array();
    return fields;
  }

  void count(const Step& step, Sums& sums) const {
    sums.setup += step.work.setup;
    sums.service += step.work.service;
    sums.waiting += time(step.begins) - time(step.arrival);
    if (step.kind == Step::Kind::kEnd) {
      sums.duration += time(step.travel_time);
      sums.distance += distance(step.distance);
    }
    if (step.kind != Step::Kind::kStop) return;
    const Day::Stop& stop = day_.stops[step.index];
    // VROOM counts a shipment's at both of its stops.
    sums.priority += day_.stops[step.index - (stop.kind == Day::Kind::kDelivery ? 1 : 0)].priority;
    for (int dimension = 0; dimension < day_.dimensions; ++dimension) {
      sums.delivery[dimension] += stop.delivery[dimension];
      sums.pickup[dimension] += stop.pickup[dimension];
    }
  }

  Json entry_of(const Step& step, int vehicle) const {
    const Label& label = label_of(step, vehicle, labelled_);
    Json entry{{"type", type_of(step, day_)}};
    if (step.kind == Step::Kind::kStop || step.kind == Step::Kind::kBreak) entry["id"] = label.id;
    if (step.kind == Step::Kind::kStop) {
      entry["job"] = label.id;
      describe_stop(step.index, entry);
    } else if (step.place || step.kind == Step::Kind::kBreak) {
      if (!label.description.empty()) entry["description"] = label.description;
      locate(label, step.place, entry);
    } else {
      const Route& route = audit_.plan.routes[vehicle];
      const int beside = step.kind == Step::Kind::kStart ? route.front() : route.back();
      locate(labelled_.stops[beside], day_.stops[beside].place, entry);
    }
    entry.update({{"setup", tidy(step.work.setup)},
                  {"service", tidy(step.work.service)},
                  {"waiting_time", tidy(time(step.begins) - time(step.arrival))}});
    if (day_.dimensions > 0) entry["load"] = tidy(step.load);
    entry.update({{"arrival", tidy(time(step.arrival))}, {"duration", tidy(time(step.travel_time))}});
    if (has_distances_) entry["distance"] = tidy(distance(step.distance));
    entry["violations"] = Json::array();
    return entry;
  }

  Json route_of(int vehicle) {
    const rich::Timetable& table = audit_.timetables[vehicle];
    Sums own = no_sums();
    // Rounded so that the routes' costs add up to the plan's.
    own.cost = cost(all_.cost + table.cost) - cost(all_.cost);
    all_.cost += table.cost;
    Json steps = Json::array();
    for (const Step& step : table.steps) {
      count(step, own);
      count(step, all_);
      steps.push_back(entry_of(step, vehicle));
    }
    const Label& label = labelled_.vehicles[vehicle].own;
    Json route{{"vehicle", label.id}};
    if (!label.description.empty()) route["description"] = label.description;
    route.update(fields_of(own));
    route["steps"] = std::move(steps);
    return route;
  }

  const LabelledDay& labelled_;
  const Day& day_;
  const rich::Audit& audit_;
  Sums all_;
  bool has_distances_;
};

}  // namespace

std::string_view type_of(const Day::Stop& stop) {
  constexpr std::array kTypes{"job", "pickup", "delivery", "reload"};
  return kTypes.at(static_cast<std::size_t>(stop.kind));
}

std::string_view type_of(const Step& step, const Day& day) {
  if (step.kind == Step::Kind::kStop) return type_of(day.stops[step.index]);
  return step.kind == Step::Kind::kStart ? "start" : step.kind == Step::Kind::kBreak ? "break" : "end";
}

const Label& label_of(const Step& step, int vehicle, const LabelledDay& labelled) {
  const VehicleLabels& labels = labelled.vehicles[vehicle];
  if (step.kind == Step::Kind::kStop) return labelled.stops[step.index];
  return step.kind == Step::Kind::kStart   ? labels.start
         : step.kind == Step::Kind::kBreak ? labels.breaks[step.index]
                                           : labels.end;
}

Json plan_document(const LabelledDay& labelled, const rich::Audit& audit) {
  return PlanWriter(labelled, audit).write();
}

}  // namespace Atoll::vrp
