// When a route's steps happen, and where its breaks go.
#pragma once

#include "vrp/rich/timetable.hpp"

namespace Atoll::vrp::rich {

// Gives the steps their times, and puts the breaks among them. If no times keep the limits, it returns what
// is broken.
std::optional<Violation> add_times(const Day& day, const Day::Vehicle& vehicle, std::vector<Step>& steps);

}  // namespace Atoll::vrp::rich
