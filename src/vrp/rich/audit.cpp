#include "vrp/rich/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "vrp/rich/identity.hpp"
#include "vrp/scales.hpp"

namespace Atoll::vrp::rich {
namespace {

// By Reason.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kReasons{{
    {"skills", "no vehicle has the skills that it needs"},
    {"capacity", "it is too heavy or too large for any vehicle that may serve it"},
    {"road", "the matrix has no road to it or back"},
    {"window", "no vehicle can reach it within its window"},
    {"limits", "a trip to it alone would outlast every shift, or pass another limit"},
    {"room", "the vehicles that could serve it have no room left"},
    {"time", "the vehicles that could serve it have no time left"},
    {"prize", "its prize does not pay for serving it"},
}};

// Whether a route is too full for an order both before and after each of its stops.
bool lacks_room(const Day& day, int order, int vehicle, const Timetable& table) {
  const Day::Stop& stop = day.stops[order];
  const auto fits_after = [&](const Step& step, const std::vector<double>& amount) {
    for (int dimension = 0; dimension < day.dimensions; ++dimension) {
      if (exceeds(step.load[dimension] + amount[dimension], day.vehicles[vehicle].capacity[dimension]))
        return false;
    }
    return true;
  };
  if (table.steps.empty() || !day.vehicles[vehicle].depots.empty()) return false;
  if (stop.kind == Day::Kind::kJob)
    return !fits_after(table.steps.front(), stop.delivery) || !fits_after(table.steps.back(), stop.pickup);
  return std::ranges::none_of(table.steps, [&](const Step& step) { return fits_after(step, stop.pickup); });
}

class Reasons {
 public:
  Reasons(const Timetabler& timetabler, const std::vector<Timetable>& timetables)
      : timetabler_(timetabler), timetables_(timetables) {
    const std::vector<int> first = first_alike(timetabler.day().vehicles);
    for (int vehicle = 0; vehicle < std::ssize(first); ++vehicle) by_type_[first[vehicle]].push_back(vehicle);
  }

  Reason of(int order) const {
    const Day& day = timetabler_.day();
    std::optional<Reason> obstacle;
    bool is_possible = false;
    for (const auto& [type, vehicles] : by_type_) {
      const std::optional<Reason> own = obstacle_to(order, timetabler_, {type});
      obstacle = std::max(obstacle, own);
      if (own) continue;
      if (day.stops[order].prize) return Reason::kPrize;
      is_possible = true;
      for (const int vehicle : vehicles) {
        if (!lacks_room(day, order, vehicle, timetables_[vehicle])) return Reason::kNoTime;
      }
    }
    return is_possible ? Reason::kNoRoom : obstacle.value();
  }

 private:
  const Timetabler& timetabler_;
  const std::vector<Timetable>& timetables_;
  std::map<int, std::vector<int>> by_type_;
};

}  // namespace

Audit audit(const Timetabler& timetabler, Routes routes) {
  const Day& day = timetabler.day();
  Audit result{{std::move(routes), {}}, std::vector<Timetable>(day.vehicles.size()), {}, {}};
  DayPlan& plan = result.plan;
  plan.routes.resize(day.vehicles.size());
  std::vector<int> visits(day.stops.size());
  for (int vehicle = 0; vehicle < std::ssize(plan.routes); ++vehicle) {
    if (plan.routes[vehicle].empty()) continue;
    const Timetable& table = result.timetables[vehicle] = timetabler(vehicle, plan.routes[vehicle]);
    plan.cost += table.cost;
    plan.longest_workload = std::max(plan.longest_workload, table.workload);
    for (const Violation& violation : table.violations)
      result.violations.push_back(day.vehicles[vehicle].name + ' ' + violation.words);
    for (const int stop : plan.routes[vehicle]) ++visits[stop];
  }

  const Reasons reasons(timetabler, result.timetables);
  for (int index = 0; index < std::ssize(visits); ++index) {
    const Day::Stop& stop = day.stops[index];
    if (visits[index] > 1 && stop.kind != Day::Kind::kReload)
      result.violations.push_back(fmt::format("{} is visited {} times", stop.name, visits[index]));
    if (visits[index] > 0 || !starts_order(stop)) continue;
    const Reason reason = plan.left_out.emplace_back(LeftOut{index, reasons.of(index)}).reason;
    plan.cost += stop.prize.value_or(0);
    if (day.must_serve_all && !stop.prize)
      result.omissions.push_back(fmt::format("{} is not served: {}", stop.name, words_of(reason)));
  }
  return result;
}

// Of several vehicles, the one that gets furthest tells most.
std::optional<Reason> obstacle_to(int order, const Timetabler& timetabler, const std::vector<int>& vehicles) {
  Reason furthest = Reason::kSkills;
  for (const int vehicle : vehicles) {
    const std::vector<Violation> broken = timetabler(vehicle, stops_of(order, timetabler.day())).violations;
    if (broken.empty()) return std::nullopt;
    furthest = std::max(furthest, std::ranges::min(broken, {}, &Violation::reason).reason);
  }
  return furthest;
}

std::string_view code_of(Reason reason) { return kReasons.at(static_cast<std::size_t>(reason)).first; }
std::string_view words_of(Reason reason) { return kReasons.at(static_cast<std::size_t>(reason)).second; }

}  // namespace Atoll::vrp::rich
