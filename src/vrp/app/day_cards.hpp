// A day's report: what is left out, the map, the timeline, and a sheet for each driver.
#pragma once

#include "vrp/app/plan_view.hpp"

namespace Atoll::vrp {

std::string day_cards(const PlanView& plan);

std::string timeline_card(const PlanView& plan);
std::string driver_sheets(const PlanView& plan);

// A route's name in its colour, as markup.
std::string route_label(const PlanView& plan, std::size_t index);

}  // namespace Atoll::vrp
