#include "vrp/app/plan_view.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "app/report/html.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/clock.hpp"

namespace Atoll::vrp {
namespace {

constexpr double kDay = 24 * kHour;
// Times between these are Unix timestamps, from 1973 to the year 5138.
constexpr double kFirstTimestamp = 1e8;
constexpr double kLastTimestamp = 1e11;

bool is_timestamp(double time) { return kFirstTimestamp <= time && time <= kLastTimestamp; }

PlanView::Step step_of(const Json& entry, std::size_t columns) {
  PlanView::Step step{entry.at("type").get<std::string>(), entry.value("description", "")};
  if (step.name.empty() && entry.contains("id"))
    step.name = step.type == "break" ? "Break" : "No. " + json_text(entry.at("id"));
  if (entry.contains("location"))
    step.position = {entry.at("location").at(0).get<double>(), entry.at("location").at(1).get<double>()};
  step.arrival = entry.value("arrival", 0.0);
  step.begins = step.arrival + entry.value("waiting_time", 0.0);
  step.leaves = step.begins + entry.value("setup", 0.0) + entry.value("service", 0.0);
  step.load = entry.value("load", std::vector<double>());
  step.cells = entry.value("cells", std::vector<std::string>());
  step.cells.resize(columns);
  step.explanation = entry.value("explanation", "");
  return step;
}

}  // namespace

PlanView::PlanView(const Json& plan) {
  if (plan.contains("atoll")) {
    const Json& legend = plan.at("atoll");
    has_times = legend.at("time") != "none";
    has_seconds = legend.at("time") == "seconds";
    has_metres = legend.at("distance") == "metres";
    is_on_globe = legend.at("on_globe").get<bool>();
    legend.at("dimensions").get_to(dimensions);
    legend.at("columns").get_to(columns);
    estimate = legend.value("estimate", "");
  }
  for (const Json& entry : plan.at("unassigned")) left_out.push_back(step_of(entry, columns.size()));
  for (const Json& entry : plan.at("routes")) {
    Route& route = routes.emplace_back(
        Route{entry.value("description", "Vehicle " + json_text(entry.at("vehicle"))), {}});
    if (entry.contains("distance")) route.distance = entry.at("distance").get<double>();
    for (const Json& each : entry.at("steps")) {
      Step& step = route.steps.emplace_back(step_of(each, columns.size()));
      if (step.type == "job" || step.type == "pickup" || step.type == "delivery") step.number = ++route.stops;
    }
    if (route.stops == 0) throw std::invalid_argument("a route has no stop");
    first_time =
        routes.size() == 1 ? route.steps.front().arrival : std::min(first_time, route.steps.front().arrival);
    last_time = std::max({last_time, first_time, route.steps.back().arrival});
  }
}

std::optional<RouteMap> PlanView::map() const {
  RouteMap map{{}, {}, is_on_globe};
  for (const Route& route : routes) {
    std::vector<MapStop>& stops = map.routes.emplace_back(MapRoute{route.name, {}}).stops;
    for (const Step& step : route.steps) {
      if (step.position)
        stops.push_back({*step.position, step.number,
                         step.name + (has_times && step.number > 0 ? ", " + moment(step.begins) : "")});
      if (!step.position && step.number > 0) return std::nullopt;
    }
    // An open end is at the stop beside it, and is no depot.
    const auto is_open = [](const MapStop& end, const MapStop& beside) {
      return end.number == 0 && end.position.x == beside.position.x && end.position.y == beside.position.y;
    };
    if (stops.size() > 1 && is_open(stops.back(), stops[stops.size() - 2])) stops.pop_back();
    if (stops.size() > 1 && is_open(stops[0], stops[1])) stops.erase(stops.begin());
  }
  for (const Step& step : left_out) {
    if (step.position) map.left_out.push_back({*step.position, 0, step.name});
  }
  return map.routes.empty() && map.left_out.empty() ? std::nullopt : std::optional(map);
}

std::string PlanView::moment(double time) const {
  if (!has_seconds) return html::number(time);
  return clock_text(is_timestamp(first_time) ? time - std::floor(first_time / kDay) * kDay : time, false);
}

std::string PlanView::duration(double length) const {
  if (!has_seconds) return html::number(length);
  const double minutes = std::round(length / kMinute);
  if (minutes < kMinute) return fmt::format("{:.0f} min", minutes);
  return fmt::format("{:.0f} h {:02.0f}", std::floor(minutes / kMinute), std::fmod(minutes, kMinute));
}

std::string PlanView::distance(double length) const {
  return has_metres ? fmt::format("{:.1f} km", length / kKilometre) : html::number(length);
}

std::string PlanView::load(const std::vector<double>& amounts) const {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < amounts.size(); ++index) {
    const bool is_named = index < dimensions.size() && !dimensions[index].empty();
    parts.push_back(html::number(amounts[index]) + (is_named ? ' ' + dimensions[index] : ""));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string PlanView::remark() const {
  if (!has_seconds || !is_timestamp(first_time)) return estimate;
  return fmt::format("{}{}Times are UTC, on {:%Y-%m-%d}.", estimate, estimate.empty() ? "" : " ",
                     fmt::gmtime(static_cast<std::time_t>(first_time)));
}

}  // namespace Atoll::vrp
