// plan.json: VROOM's output, with a reason for each stop that is left out. docs/reference/day-files.md gives
// what other inputs add.
#pragma once

#include "io/json.hpp"
#include "vrp/io/labelled_day.hpp"
#include "vrp/rich/audit.hpp"

namespace Atoll::vrp {

Json plan_document(const LabelledDay& labelled, const rich::Audit& audit);

// The routes of an earlier plan, by vehicle. Vehicles and stops that the day no longer has are left out, and
// named in `unknown`. Throws InputError.
Routes parse_plan(std::string_view text, const LabelledDay& labelled, std::vector<std::string>& unknown);

// What results call a step: VROOM's types, and "reload".
std::string_view type_of(const Day::Stop& stop);
std::string_view type_of(const rich::Step& step, const Day& day);

// That of an open end is empty.
const Label& label_of(const rich::Step& step, int vehicle, const LabelledDay& labelled);

}  // namespace Atoll::vrp
