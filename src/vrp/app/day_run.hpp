// A run on a day, and its results.
#pragma once

#include "app/problem.hpp"
#include "vrp/app/input.hpp"

namespace Atoll::vrp {

// Collective.
Output run_day(LabelledDay labelled, Settings& settings, Session& session,
               const std::filesystem::path& folder);

// The fields of result.json for any routing run, as they are while it has no solution.
Json routing_fields(const VrpOptions& options, const std::string& name, int customers);

}  // namespace Atoll::vrp
