// A whole day's routes, measured and checked on the user's own data.
#pragma once

#include "vrp/rich/timetable.hpp"

namespace Atoll::vrp::rich {

struct Audit {
  DayPlan plan;
  std::vector<Timetable> timetables;  // by vehicle, and empty for an idle one
  std::vector<std::string> violations;
  // Where all must be served, a line for each order that is not.
  std::vector<std::string> omissions;
};

// The routes are by vehicle, and hold only indices of stops.
Audit audit(const Timetabler& timetabler, Routes routes);

// Why none of these vehicles could serve an order if it had nothing else to do. Nothing if one could.
std::optional<Reason> obstacle_to(int order, const Timetabler& timetabler, const std::vector<int>& vehicles);

// The order that starts at a stop, as a route.
inline Route stops_of(int order, const Day& day) {
  return day.stops[order].kind == Day::Kind::kPickup ? Route{order, order + 1} : Route{order};
}

inline bool starts_order(const Day::Stop& stop) {
  return stop.kind == Day::Kind::kJob || stop.kind == Day::Kind::kPickup;
}

// A word for programs, and a phrase for people.
std::string_view code_of(Reason reason);
std::string_view words_of(Reason reason);

}  // namespace Atoll::vrp::rich
