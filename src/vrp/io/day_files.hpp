// A day's plan as tables and as a map.
#pragma once

#include "vrp/io/labelled_day.hpp"
#include "vrp/rich/audit.hpp"

namespace Atoll::vrp {

// As CSV: a row for each step, and one for each stop that is left out.
std::string format_steps(const LabelledDay& labelled, const rich::Audit& audit);
std::string format_left_out(const LabelledDay& labelled, const rich::Audit& audit);

// For places on the globe: a line for each route, and a point for each stop and depot.
std::string format_day_geojson(const LabelledDay& labelled, const rich::Audit& audit);

// Whether every stop has coordinates.
bool is_placed(const LabelledDay& labelled);

}  // namespace Atoll::vrp
