#include "vrp/io/labelled_day.hpp"

#include <fmt/core.h>

#include <map>

#include "geo/io/geojson_positions.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "vrp/io/clock.hpp"
#include "vrp/rich/checks.hpp"

namespace Atoll::vrp {

LabelledDay numbered(Day day, const geo::Places& places) {
  LabelledDay labelled{std::move(day)};
  labelled.is_on_globe = places.norm == geo::Norm::kSphere;
  for (std::size_t place = 0; place < labelled.day.stops.size(); ++place) {
    Label& label =
        labelled.stops.emplace_back(Label{place, labelled.day.stops[place].name, {}, std::to_string(place)});
    if (!places.shown.empty())
      label.position =
          labelled.is_on_globe ? geo::geojson_position(places.shown[place]) : places.shown[place];
  }
  for (const Day::Vehicle& vehicle : labelled.day.vehicles) {
    Label depot{.description = "depot", .position = labelled.stops[vehicle.start.value()].position};
    labelled.vehicles.push_back({{labelled.vehicles.size() + 1, vehicle.name}, depot, depot});
  }
  labelled.dimensions.assign(labelled.day.dimensions, "");
  return labelled;
}

Day::Profile estimated_travel(geo::Places places, double speed, LabelledDay& labelled) {
  labelled.has_metres = places.norm == geo::Norm::kSphere;
  labelled.has_seconds = true;
  labelled.estimate = fmt::format("All times are estimates, from straight lines at {:g} {}.", speed,
                                  labelled.has_metres ? "km/h" : "an hour");
  const auto shared = std::make_shared<const geo::Places>(std::move(places));
  return {{shared, LegRounding::kNone, kHour / speed},
          Day::Legs{shared, LegRounding::kNone, labelled.has_metres ? kKilometre : 1}};
}

void lock_stops(const std::vector<std::string>& names, const Routes& routes, LabelledDay& labelled) {
  Day& day = labelled.day;
  std::map<std::string, std::vector<int>> stops;
  for (int stop = 0; stop < std::ssize(day.stops); ++stop) {
    const Label& label = labelled.stops[stop];
    for (const std::string& name : {day.stops[stop].name, label.key, "stop " + label.key, label.description})
      stops[name].push_back(stop);
  }
  std::map<std::string, Route> vehicles;
  for (std::size_t vehicle = 0; vehicle < day.vehicles.size(); ++vehicle) {
    for (const std::string& name : {day.vehicles[vehicle].name, "vehicle " + day.vehicles[vehicle].name})
      vehicles.emplace(name, vehicle < routes.size() ? routes[vehicle] : Route());
  }
  for (const std::string& name : names) {
    if (stops.contains(name) == vehicles.contains(name)) {
      throw OptionError(
          "vrp.locked",
          stops.contains(name)
              ? fmt::format("{} is a stop and a vehicle; put 'stop' or 'vehicle' before it", quote(name))
              : "there is no stop or vehicle " + quote(name));
    }
    for (const int stop : stops.contains(name) ? stops.at(name) : vehicles.at(name))
      day.stops[stop].is_locked = true;
  }
  day = rich::checked_day(std::move(day));
}

}  // namespace Atoll::vrp
