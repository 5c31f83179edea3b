// From a day to its plan, in a session.
#pragma once

#include <functional>

#include "all_options.hpp"
#include "engine/session.hpp"
#include "vrp/rich/audit.hpp"

namespace Atoll::vrp::rich {

// Collective. The day must have been checked. Resolves the schedule. The routes that it returns keep every
// limit, but may have omissions. `on_new_best` gets only those that have none.
Audit search_day(const Day& day, Options& options, Session& session,
                 const std::function<void(const Audit&)>& on_new_best = {});

// Throws RunError if there are omissions.
void require_complete(const Audit& audit);

// The day of an instance that has passed its checks. Its stops are the places, and it has yet to be checked.
Day day_of(const Instance& instance, const VrpOptions& options);

}  // namespace Atoll::vrp::rich
