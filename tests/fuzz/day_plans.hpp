// What the fuzzers of days do with one that a reader accepts.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdlib>

#include "vrp/app/day_cards.hpp"
#include "vrp/io/day_files.hpp"
#include "vrp/io/plan_json.hpp"
#include "vrp/rich/first.hpp"

namespace Atoll::vrp {

// Its first routes must keep its rules, and their plan must be read back and shown.
inline void plan_and_write(const LabelledDay& labelled) {
  // Trying all routes of more would be slow.
  constexpr std::size_t kMaxFewStops = 5;
  constexpr std::size_t kMinManyStops = 12;
  const Day& day = labelled.day;
  if ((day.stops.size() > kMaxFewStops && day.stops.size() < kMinManyStops) ||
      day.vehicles.size() > kMinManyStops * 10)
    return;
  const rich::Timetabler timetabler(day);
  const rich::Prepared prepared(timetabler, Objective::kCost, {}, 1);
  const rich::Audit audit =
      rich::audit(timetabler, rich::first_solution(prepared, timetabler, labelled.routes, 1).routes);
  const Json plan = plan_document(labelled, audit);
  std::vector<std::string> unknown;
  parse_plan(json_text(plan), labelled, unknown);
  if (!audit.violations.empty() || format_steps(labelled, audit).empty() || day_cards(PlanView(plan)).empty())
    std::abort();
}

}  // namespace Atoll::vrp
