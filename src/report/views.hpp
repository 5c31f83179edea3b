// The cards that show a run's answer.
#pragma once

#include <string>

#include "report/report.hpp"

namespace Atoll {

// The route as a map that pans and zooms, and as a table.
std::string route_view(const RunFiles& files);

// A ranking model's metrics beside the baselines', and its weights or curves.
std::string model_view(const RunFiles& files);

}  // namespace Atoll
