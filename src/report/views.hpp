// The cards that show a run's answer.
#pragma once

#include <string>

#include "report/run_record.hpp"

namespace Atoll {

// The route as a map that pans and zooms, and as a table. Empty for a route without visits.
std::string route_view(const RouteRecord& route);

// The document route.svg. Empty for a route without coordinates.
std::string route_svg(const RouteRecord& route);

// A batch's first tours, and the distributions of its lengths and gaps.
std::string batch_view(const RunFiles& files);

// A ranking model's metrics beside the baselines', its comparison_view(), and its weights, curves or
// formula_view().
std::string model_view(const RunFiles& files);

// The gain over a baseline, and the queries that moved most. Empty for a result that has no comparison.
std::string comparison_view(const RunFiles& files);

// A formula, and each parameter's value and effect.
std::string formula_view(const RunFiles& files);

}  // namespace Atoll
