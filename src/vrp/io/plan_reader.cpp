// An earlier plan.json as routes of a day, which may have changed since.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "vrp/io/plan_json.hpp"

namespace Atoll::vrp {
namespace {

// Finds the stops of an earlier plan. A table's rows move, so they go by their keys, and if those repeat by
// their places.
class StopFinder {
 public:
  explicit StopFinder(const LabelledDay& labelled) : labelled_(labelled) {
    for (int stop = 0; stop < std::ssize(labelled.stops); ++stop)
      by_name_[{std::string(type_of(labelled.day.stops[stop])), labelled.stops[stop].key}].push_back(stop);
  }

  std::pair<std::string, std::string> name_of(const Json& step) const {
    return {step.at("type").get<std::string>(), labelled_.format == DayFormat::kTable
                                                    ? step.at("key").get<std::string>()
                                                    : json_text(step.at("id"))};
  }

  std::optional<int> take(const Json& step, int vehicle) {
    const auto found = by_name_.find(name_of(step));
    if (found == by_name_.end()) return std::nullopt;
    std::vector<int>& stops = found->second;
    if (found->first.first == "reload") {
      const auto own = std::ranges::find_first_of(stops, labelled_.day.vehicles[vehicle].depots);
      return own == stops.end() ? stops.front() : *own;
    }
    auto stop = std::ranges::find_if(stops, [&](int each) {
      const std::optional<geo::Point> position = labelled_.stops[each].position;
      return !position || step.value("location", Json()) == Json{position->x, position->y};
    });
    if (stop == stops.end() && (stops.size() > 1 || found->first.second.empty())) return std::nullopt;
    if (stop == stops.end()) stop = stops.begin();
    const int taken = *stop;
    // The last stays, so that a plan which has it twice is found out.
    if (stops.size() > 1 || labelled_.format == DayFormat::kTable) stops.erase(stop);
    if (stops.empty()) by_name_.erase(found);
    return taken;
  }

 private:
  const LabelledDay& labelled_;
  std::map<std::pair<std::string, std::string>, std::vector<int>> by_name_;
};

}  // namespace

Routes parse_plan(std::string_view text, const LabelledDay& labelled, std::vector<std::string>& unknown) {
  const bool is_table = labelled.format == DayFormat::kTable;
  std::map<std::string, int> vehicles;
  for (const VehicleLabels& each : labelled.vehicles)
    vehicles.emplace(is_table ? each.own.description : std::to_string(each.own.id), vehicles.size());
  Routes routes(labelled.vehicles.size());
  StopFinder finder(labelled);
  const auto fault = read_json(text, [&](const Json& plan) {
    for (const Json& route : plan.at("routes")) {
      const std::string name =
          is_table ? route.at("description").get<std::string>() : json_text(route.at("vehicle"));
      const auto vehicle = vehicles.find(name);
      if (vehicle == vehicles.end()) {
        unknown.push_back("vehicle " + quote(name));
        continue;
      }
      if (!routes[vehicle->second].empty())
        throw InputError(fmt::format("vehicle {} has two routes", quote(name)));
      for (const Json& step : route.at("steps")) {
        if (const Json& type = step.at("type"); type == "start" || type == "end" || type == "break") continue;
        if (const std::optional<int> stop = finder.take(step, vehicle->second)) {
          routes[vehicle->second].push_back(*stop);
        } else {
          unknown.push_back("stop " + quote(finder.name_of(step).second));
        }
      }
    }
  });
  if (fault) throw InputError(*fault + "; give the plan.json of a run on this kind of input");
  return routes;
}

}  // namespace Atoll::vrp
